#include "indexer/input/records/json_text.h"

#include <absl/strings/ascii.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>

#include "indexer/input/records/record_builder.h"
#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

// Just after the quotation mark that closes the string which opens at `at`.
size_t EndOfString(std::string_view json, size_t at) {
  while ((at = json.find('"', at + 1)) != json.npos) {
    const size_t backslashes = at - 1 - json.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at + 1;
  }
  return json.size();
}

// Where the comma or bracket is that ends the value which begins at `at`.
size_t EndOfValue(std::string_view json, size_t at) {
  for (size_t depth = 0; at < json.size();) {
    const char c = json[at];
    if (depth == 0 && (c == ',' || c == '}' || c == ']')) return at;
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    at = c == '"' ? EndOfString(json, at) : at + 1;
  }
  return json.size();
}

// Of the \uNNNN that `json` begins with; 0 if there is none.
unsigned CodeUnit(std::string_view json) {
  unsigned unit = 0;
  if (json.size() >= 6 && json.starts_with("\\u"))
    std::from_chars(&json[2], &json[2] + 4, unit, 16);
  return unit;
}

enum class Piece { kPlain, kEscape, kStray, kLoneSurrogate };

template <typename Take>
void TakePlain(std::string_view bytes, Take& take) {
  if (IsUtf8(bytes)) return take(Piece::kPlain, bytes, bytes);
  ForEachSequence(bytes, [&](std::string_view sequence, bool valid) {
    take(valid ? Piece::kPlain : Piece::kStray, sequence, valid ? sequence : kReplacement);
  });
}

// Calls take(kind, spelled, meant) for the pieces of a string, less its quotation marks.
template <typename Take>
void ForEachPiece(std::string_view string, Take take) {
  constexpr std::string_view kLetters = "bfnrt", kControls = "\b\f\n\r\t";
  const bool valid = IsUtf8(string);
  for (std::string_view rest = string.substr(1, string.size() - 2); !rest.empty();) {
    std::string_view spelled = rest.substr(0, rest.find('\\'));
    if (!spelled.empty()) {
      valid ? take(Piece::kPlain, spelled, spelled) : TakePlain(spelled, take);
    } else if (!rest.starts_with("\\u")) {
      spelled = rest.substr(0, 2);
      const size_t control = kLetters.find(spelled.back());
      take(Piece::kEscape, spelled,
           control == kLetters.npos ? spelled.substr(1) : kControls.substr(control, 1));
    } else {
      spelled = rest.substr(0, 6);
      unsigned character = CodeUnit(spelled);
      if (const unsigned low = U16_IS_LEAD(character) ? CodeUnit(rest.substr(6)) : 0;
          U16_IS_TRAIL(low)) {
        character = U16_GET_SUPPLEMENTARY(character, low);
        spelled = rest.substr(0, 12);
      }
      char bytes[U8_MAX_LENGTH];
      size_t size = 0;
      U8_APPEND_UNSAFE(bytes, size, character);
      U_IS_SURROGATE(character) ? take(Piece::kLoneSurrogate, spelled, kReplacement)
                                : take(Piece::kEscape, spelled, std::string_view(bytes, size));
    }
    rest.remove_prefix(spelled.size());
  }
}

// Stray bytes and half a surrogate pair pass, since they can be mended.
bool IsWellFormed(std::string_view string) {
  // At -O2 a minimum is vectorised only over a fixed count, and an early exit never is.
  constexpr size_t kAtOnce = 256;
  uint8_t least = ' ';
  std::string_view rest = string;
  for (; rest.size() >= kAtOnce; rest.remove_prefix(kAtOnce)) {
    for (size_t i = 0; i < kAtOnce; ++i) least = std::min<uint8_t>(least, rest[i]);
  }
  for (const uint8_t byte : rest) least = std::min(least, byte);
  for (size_t at = 0; (at = string.find('\\', at)) < string.size() - 1; at += 2) {
    const bool known = string[at + 1] == 'u'
                           ? std::ranges::all_of(string.substr(at + 2, 4), absl::ascii_isxdigit)
                           : std::string_view("\"\\/bfnrt").find(string[at + 1]) != string.npos;
    if (!known) return false;
  }
  return least == ' ';
}

bool IsPlain(std::string_view string) { return string.find('\\') == string.npos && IsUtf8(string); }

}  // namespace

ValueKind JsonText::kind() const {
  if (json_.empty() || json_ == "null" || json_ == "NaN") return ValueKind::kNull;
  if (json_[0] == '"') return ValueKind::kText;
  if (json_[0] == '[') return ValueKind::kList;
  if (json_[0] == '{') return ValueKind::kObject;
  return json_[0] == 't' || json_[0] == 'f' ? ValueKind::kBoolean : ValueKind::kNumber;
}

void JsonText::ForEachMember(
    absl::FunctionRef<void(std::string_view, const JsonText&)> take) const {
  ValueScratch scratch;
  for (size_t at = json_.find('"'); at != json_.npos; at = json_.find('"', at)) {
    const std::string_view name = json_.substr(at, EndOfString(json_, at) - at);
    const size_t colon = json_.find(':', at + name.size());
    if (colon == json_.npos) break;
    at = EndOfValue(json_, colon + 1);
    take(IsPlain(name) ? name.substr(1, name.size() - 2) : JsonText(name).Name(scratch),
         JsonText(json_.substr(colon + 1, at - colon - 1)));
  }
}

void JsonText::ForEachElement(absl::FunctionRef<void(const JsonText&)> take) const {
  for (size_t at = 1; at < json_.size();) {
    const size_t end = EndOfValue(json_, at);
    if (const JsonText element(json_.substr(at, end - at)); !element.json_.empty()) take(element);
    at = end + 1;
  }
}

std::string_view JsonText::Text(ValueScratch& scratch) const {
  if (kind() != ValueKind::kText) return json_;
  if (IsPlain(json_)) return json_.substr(1, json_.size() - 2);
  std::string& text = scratch.NewString();
  text.reserve(json_.size());
  ForEachPiece(json_, [&](Piece kind, std::string_view, std::string_view meant) {
    scratch.stray_bytes += kind == Piece::kStray;
    scratch.lone_surrogates += kind == Piece::kLoneSurrogate;
    text += meant;
  });
  return text;
}

std::string_view JsonText::Name(ValueScratch& scratch) const {
  if (kind() != ValueKind::kText || IsPlain(json_)) return Text(scratch);
  std::string& name = scratch.NewString();
  ForEachPiece(json_, [&](Piece kind, std::string_view spelled, std::string_view meant) {
    const bool fault = kind == Piece::kStray || kind == Piece::kLoneSurrogate;
    name += EscapeName(fault ? spelled : meant);
  });
  return name;
}

bool JsonText::AppendFloats(std::vector<float>& floats) const { return ParseFloats(json_, floats); }

void JsonText::WriteJson(JsonWriter& json, ValueScratch& scratch) const {
  std::string& out = scratch.NewString();
  for (size_t at = 0, end = 0; at < json_.size(); at = end) {
    const bool string = json_[at] == '"';
    end = string ? EndOfString(json_, at)
                 : std::clamp(json_.find_first_of(",:[]{} \t\r\n", at), at + 1, json_.size());
    const std::string_view token = Trim(json_.substr(at, end - at));
    if (!string) {
      out += token.find_first_of("NI") == token.npos ? token : "null";  // NaN or Infinity.
      continue;
    }
    out += '"';
    ForEachPiece(token, [&](Piece kind, std::string_view spelled, std::string_view meant) {
      out += kind == Piece::kEscape ? spelled : meant;
    });
    out += '"';
  }
  json.Raw(out);
}

void JsonText::ToSpelled(std::span<uint32_t> offsets) const {
  size_t in_text = 0, in_json = 1;
  ForEachPiece(json_, [&](Piece kind, std::string_view spelled, std::string_view meant) {
    for (; !offsets.empty() && offsets[0] < in_text + meant.size(); offsets = offsets.subspan(1)) {
      offsets[0] = in_json + (kind == Piece::kPlain ? offsets[0] - in_text : 0);
    }
    in_text += meant.size();
    in_json += spelled.size();
  });
  std::ranges::fill(offsets, in_json);
}

std::string WithEmptyStrings(std::string_view json, bool pad) {
  std::string out;
  for (size_t quote; (quote = json.find('"')) != json.npos;) {
    const std::string_view string = json.substr(quote, EndOfString(json, quote) - quote);
    if (quote + string.size() == json.size() || !IsWellFormed(string)) break;
    out.append(json.substr(0, quote)).append("\"\"").append(pad ? string.size() - 2 : 0, ' ');
    json.remove_prefix(quote + string.size());
  }
  return out.append(json);
}

}  // namespace nearkin
