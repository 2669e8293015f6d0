#include "core/text/signs.h"

#include <absl/strings/ascii.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <string>

#include "core/base/hash.h"
#include "core/text/analyzer.h"

namespace nearkin {
namespace {

// Folding makes 102 of 10², so a caret is put before each raised digit.
icu::UnicodeString MarkPowers(const icu::UnicodeString& text) {
  icu::UnicodeString marked;
  for (int32_t i = 0; i < text.length(); ++i) {
    if (std::u16string_view(u"⁰¹²³⁴⁵⁶⁷⁸⁹").find(text[i]) != std::u16string_view::npos)
      marked.append(u'^');
    marked.append(text[i]);
  }
  return marked;
}

// Folded as words are, so that a full-width plus is a plus.
std::u32string Fold(std::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) {
    std::u32string points(text.size(), 0);
    std::ranges::transform(text, points.begin(), absl::ascii_tolower);
    return points;
  }
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString folded = icu::Normalizer2::getNFKCCasefoldInstance(error)->normalize(
      MarkPowers(icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())})),
      error);
  std::u32string points(folded.countChar32(), 0);
  folded.toUTF32(reinterpret_cast<UChar32*>(points.data()), points.size(), error);
  for (char32_t& point : points) {
    if (point == U'−' || u_charType(point) == U_DASH_PUNCTUATION) point = '-';
  }
  return points;
}

bool IsAmong(char32_t point, std::u32string_view some) { return some.find(point) != some.npos; }

// Whether the character at `i`, which is no letter or digit and is neither first nor last, is a
// sign.
bool IsSign(std::u32string_view text, size_t i) {
  const char32_t point = text[i];
  const char32_t before = text[i - 1];
  const char32_t after = text[i + 1];
  if (u_isUWhiteSpace(point) || IsAmong(point, U"`\uFFFD")) return false;
  if (u_isdigit(before) && u_isdigit(after)) return true;
  if (point == '-') {
    const char32_t next = text[text.find_first_not_of(U" (.", i + 1)];
    return u_isalpha(before) ? !u_isalnum(after) && after != '-'
                             : u_isdigit(next) || u_isalpha(after);
  }
  if (point == '.') return u_isdigit(after) && !u_isalnum(before) && before != '.';
  // As brackets, around a tag or an address.
  if (point == '<' && !u_isalnum(before) && u_isalpha(after)) return false;
  if (point == '>' && u_isalpha(before) && !u_isalnum(after) && after != '=') return false;
  // Unequal, a negation, and a factorial that more of the sentence follows.
  if (point == '!') {
    return after == '=' || (u_isalpha(after) && IsAmong(before, U"\n (")) ||
           (u_isdigit(before) && IsAmong(after, U"?.,)"));
  }
  // The mouth of a face, as in ":-(".
  if (IsAmong(point, U"()"))
    return !u_isalnum(after) && IsAmong(before == '-' ? text[i - 2] : before, U":;");
  return (U_GET_GC_MASK(point) & U_GC_S_MASK) != 0 || IsAmong(point, U"#%&*/@\\‰");
}

}  // namespace

uint64_t SignsOf(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return absl::ascii_isalpha(c) || c == ' ' || c == ',' || c == '.' || c == '\'' || c == '"';
  };
  if (std::ranges::all_of(text, plain)) return 0;  // Most sentences, which need no folding.
  const std::u32string points = U"\n" + Fold(text) + U"\n";
  uint64_t signs = 0;
  uint64_t in_formula = 0;
  for (size_t i = 1; i + 1 < points.size(); ++i) {
    if (u_isalnum(points[i])) continue;
    const size_t run_end = points.find_first_not_of(points[i], i);
    const bool rule = run_end - i > 3 && IsAmong(points[i], U"-=*#~+");
    const bool margin = points[i - 1] == '\n' && IsAmong(points[i], U">*#-") &&
                        (points[i] == '>' || points[run_end] == ' ');
    if (rule || margin) {
      i = (rule ? run_end : points.find_first_not_of(U"> ", run_end)) - 1;
      continue;
    }
    const bool sign = IsSign(points, i);
    const bool factorial = points[i] == '!' && u_isdigit(points[i - 1]);
    if (!sign && !factorial && !IsAmong(points[i], U"()[]")) continue;
    const auto next = std::find_if(points.begin() + i, points.end() - 1, u_isalnum);
    uint64_t& hash = sign ? signs : in_formula;
    hash = Mix(hash + (uint64_t{points[i]} << 32 | *next));
  }
  // Brackets, and a "!" after a number, matter in a formula and not in prose.
  return signs == 0 ? 0 : signs ^ in_formula;
}

bool AreVariants(std::string_view a, std::string_view b) {
  if (a == b || std::max(a.size(), b.size()) > kShortTextBytes) return false;
  Analyzer analyzer;
  const auto words_of = [&](std::string_view text) {
    analyzer.Analyze(text);
    return std::vector(analyzer.words().begin(), analyzer.words().end());
  };
  std::vector<uint64_t> one = words_of(a), other = words_of(b), common;
  if (std::min(one.size(), other.size()) >= kShortTextWords) return false;
  if (one == other) return SignsOf(a) != SignsOf(b);
  std::ranges::sort(one);
  std::ranges::sort(other);
  std::ranges::set_intersection(one, other, std::back_inserter(common));
  return 2 * common.size() >= std::max(one.size(), other.size());
}

}  // namespace nearkin
