#include "query/essays/authors/person_name.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

namespace nearkin {
namespace {

// Some sites put a student number before each name. No class has a thousand groups.
constexpr size_t kLongestLabelNumber = 4;

bool IsAccentOrApostrophe(UChar32 c) {
  return ublock_getCode(c) == UBLOCK_COMBINING_DIACRITICAL_MARKS || c == '\'' || c == U'’';
}

// A Chinese, Japanese or Korean character, of which one makes a family name.
bool IsWide(UChar32 c) { return u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH) == U_EA_WIDE; }

size_t CountDigits(const icu::UnicodeString& word) {
  return std::count_if(word.getBuffer(), word.getBuffer() + word.length(), u_isdigit);
}

}  // namespace

std::vector<std::string> NameWords(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  icu::UnicodeString folded = icu::UnicodeString::fromUTF8(text).foldCase();
  folded = icu::Normalizer2::getNFKDInstance(error)->normalize(folded, error).append(' ');
  std::vector<std::string> words;
  icu::UnicodeString word;
  for (int32_t i = 0; i < folded.length(); i = folded.moveIndex32(i, 1)) {
    const UChar32 c = folded.char32At(i);
    if (IsAccentOrApostrophe(c)) continue;
    if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) {
      word.append(c);
    } else if (!word.isEmpty()) {
      word.toUTF8String(words.emplace_back());
      word.remove();
    }
  }
  return words;
}

std::string NameLetters(std::string_view text) {
  return fmt::format("{}", fmt::join(NameWords(text), ""));
}

std::string FoldCode(std::string_view cell) {
  if (cell.ends_with(".0") || cell.ends_with(",0")) cell.remove_suffix(2);
  std::string code = NameLetters(cell);
  return code.erase(0, code.find_first_not_of('0'));
}

std::string FoldId(std::string_view cell) { return FoldCode(cell.substr(0, cell.find('@'))); }

bool IsYear(std::string_view word) { return word.size() == 4 && word >= "1900" && word <= "2099"; }

std::string FoldName(std::string_view name) {
  const size_t comma = name.find(',');
  std::vector<std::string> words = NameWords(name.substr(0, comma));
  if (comma != name.npos) {
    const std::vector<std::string> given = NameWords(name.substr(comma));
    words.insert(words.begin(), given.begin(), given.end());
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::vector<std::string> RunTogether(std::string_view folded) {
  std::vector<std::string> words = absl::StrSplit(std::string(folded), ' ', absl::SkipEmpty());
  std::vector<std::string> turns;
  while (turns.size() < words.size()) {
    turns.push_back(fmt::format("{}", fmt::join(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return turns;
}

bool IsOneName(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return a == b ? !a.empty() : std::ranges::count(RunTogether(b), a) > 0;
}

bool IsSpelledOut(std::string_view name, std::string_view run_together) {
  const std::string whole = FoldName(name), joined = FoldName(run_together);
  return whole.size() > joined.size() && IsOneName(whole, joined);
}

bool IsLabel(std::string_view name) {
  icu::UnicodeString word;
  for (const std::string& each : NameWords(FoldName(name))) {
    word = icu::UnicodeString::fromUTF8(each);
    const size_t digits = CountDigits(word);
    if (digits > 0 && digits <= kLongestLabelNumber) return true;
  }
  return word.length() == 1 && !IsWide(word[0]);
}

bool IsFullName(std::string_view name) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(name).trim();
  return !IsLabel(name) && text.countChar32() > 1 &&
         (text.indexOf(' ') > 0 || IsWide(text.char32At(0)));
}

}  // namespace nearkin
