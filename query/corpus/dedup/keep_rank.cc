#include "query/corpus/dedup/keep_rank.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "core/text/utf8.h"
#include "indexer/input/streams/names.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Its value is 0.digits times ten to the exponent.
struct Decimal {
  bool negative = false;
  std::string digits;
  int64_t exponent = 0;
  bool ambiguous = false;  // As 1,200 is.
};

bool AllDigits(std::string_view text) { return text.find_first_not_of(kDigits) == text.npos; }

// The digits of a whole number, which may stand in groups of three.
std::optional<std::string> Ungrouped(std::string_view whole) {
  const size_t first = whole.find_first_not_of(kDigits);
  std::string digits(whole.substr(0, first));
  if (first == whole.npos) return digits;
  for (const std::string_view mark : {",", ".", " ", "'", "\u00A0", "\u202F", "’"}) {
    std::string_view rest = whole.substr(first);
    for (; rest.starts_with(mark) && rest.size() >= mark.size() + 3; rest.remove_prefix(3)) {
      rest.remove_prefix(mark.size());
      digits += rest.substr(0, 3);
    }
    if (rest.empty() && first >= 1 && first <= 3 && AllDigits(digits)) return digits;
  }
  return std::nullopt;
}

// Numbers as programs and spreadsheets write them: -1.5e3, 900,5, 1,234.5, 1.234,5 or 12%.
std::optional<Decimal> ParseDecimal(std::string_view text) {
  Decimal number = {.negative = text.starts_with('-')};
  if (number.negative || text.starts_with('+')) text.remove_prefix(1);
  if (EqualIgnoringCase(text, "inf") || EqualIgnoringCase(text, "infinity"))
    return Decimal{number.negative, "1", int64_t{1} << 40};
  if (text.ends_with('%')) {
    text = Trim(text.substr(0, text.size() - 1));
    number.exponent = -2;
  }
  if (const size_t e = text.find_first_of("eE"); e != text.npos) {
    const std::string_view power = text.substr(e + 1 + text.substr(e + 1).starts_with('+'));
    int32_t value = 0;
    const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), value);
    if (error != std::errc() || end != power.data() + power.size()) return std::nullopt;
    number.exponent += value;
    text = text.substr(0, e);
  }
  size_t point = text.find_last_of(".,");
  if (point != text.npos && text.find(text[point]) != point) point = text.npos;
  const std::optional<std::string> whole = Ungrouped(text.substr(0, point));
  const std::string_view fraction = point == text.npos ? "" : text.substr(point + 1);
  if (!whole || !AllDigits(fraction) || whole->size() + fraction.size() == 0) return std::nullopt;
  number.ambiguous = point != text.npos && text[point] == ',' && point >= 1 && point <= 3 &&
                     text[0] != '0' && fraction.size() == 3;
  number.digits = *whole + std::string(fraction);
  const size_t zeros = std::min(number.digits.find_first_not_of('0'), number.digits.size());
  number.exponent += std::ssize(*whole) - static_cast<int64_t>(zeros);
  number.digits.erase(0, zeros).erase(number.digits.find_last_not_of('0') + 1);
  return number;
}

void Reverse(std::string& key, size_t from) {
  for (char& byte : std::span(key).subspan(from)) byte = static_cast<char>(~byte);
}

void PutDecimal(std::string& key, const Decimal& number) {
  enum Sign : char { kNegative, kZero, kPositive };
  if (number.digits.empty()) return key.push_back(kZero);
  key += number.negative ? kNegative : kPositive;
  const size_t start = key.size();
  PutSortable(key, number.exponent + (int64_t{1} << 62));
  key.append(number.digits).push_back('\0');
  if (number.negative) Reverse(key, start);
}

}  // namespace

absl::Status PutRank(std::string& key, const Document& document, const KeepOrder& keep,
                     bool reference) {
  using By = KeepOrder::By;
  enum Class : char { kReference, kNumber, kText, kAbsent };
  const std::string_view value = Trim(document.extra.value_or(""));
  if (reference || keep.by == By::kAuto || keep.by == By::kFirst) {
    key += reference ? kReference : kNumber;
  } else if (keep.by == By::kLongest) {
    PutSortable(key += kNumber, ~CountCodePoints(document.text));
  } else if (value.empty() || EqualIgnoringCase(value, "nan")) {
    key += kAbsent;
  } else {
    const std::optional<Decimal> number = ParseDecimal(value);
    if (number && number->ambiguous) {
      return BadRequest(
          "{}:{}: `keep` cannot tell whether the comma in {} marks decimals or thousands. Save "
          "\"{}\" with a decimal point and no groups.",
          document.file, document.line, value, keep.field);
    }
    key += number ? kNumber : kText;
    const size_t start = key.size();
    number ? PutDecimal(key, *number) : key.append(value).push_back('\0');
    if (keep.by == By::kMax) Reverse(key, start);
  }
  return absl::OkStatus();
}

}  // namespace nearkin
