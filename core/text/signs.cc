#include "core/text/signs.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/text/analyzer.h"
#include "core/text/code_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/text/signs.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using MarkTag = hn::CappedTag<uint8_t, 64>;

HWY_INLINE hn::Mask<MarkTag> InRange(hn::Vec<MarkTag> bytes, uint8_t low, uint8_t high) {
  const MarkTag d;
  return hn::Eq(hn::SaturatedSub(hn::Sub(bytes, hn::Set(d, low)), hn::Set(d, high - low)),
                hn::Zero(d));
}

// Writes where each character begins that may be a sign, and returns their number. In prose that
// is about one byte in two hundred.
size_t FindMarksKernel(std::string_view text, uint32_t* marks) {
  const MarkTag d;
  const size_t lanes = hn::Lanes(d);
  size_t count = 0;
  std::array<char, 64 + 1> tail;
  for (size_t at = 0; at < text.size(); at += lanes) {
    const char* block = &text[at];
    if (at + lanes >= text.size()) {
      tail.fill(' ');
      text.copy(tail.data(), lanes, at);
      block = tail.data();
    }
    const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(block));
    const auto next = hn::LoadU(d, reinterpret_cast<const uint8_t*>(block + 1));
    auto plain = hn::Or(InRange(hn::Or(bytes, hn::Set(d, 0x20)), 'a', 'z'), InRange(bytes, 0, ' '));
    plain = hn::Or(plain, hn::Or(InRange(bytes, '0', '9'), InRange(bytes, 0x80, 0xBF)));
    // These begin Cyrillic letters, and Han and Hangul.
    plain = hn::Or(plain, hn::Or(InRange(bytes, 0xD0, 0xD1), InRange(bytes, 0xE5, 0xED)));
    // These are signs only before a digit.
    auto pause = InRange(bytes, ':', ';');
#pragma GCC unroll 8
    for (const char mark : {',', '.', '"', '\'', '_', '{', '}'})
      pause = hn::Or(pause, hn::Eq(bytes, hn::Set(d, mark)));
    const auto may_be_digit = hn::Or(InRange(next, '0', '9'), InRange(next, 0x80, 0xFF));
    uint8_t bits[8] = {};
    hn::StoreMaskBits(d, hn::Not(hn::Or(plain, hn::AndNot(may_be_digit, pause))), bits);
    for (auto left = LoadFixed<uint64_t>(bits); left != 0; left &= left - 1)
      marks[count++] = at + std::countr_zero(left);
  }
  return count;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {
namespace {

HWY_EXPORT(FindMarksKernel);

// Code has a mark in every ten bytes, so for ASCII none of these makes a call.
template <size_t kSize>
bool IsAmong(char32_t point, const char32_t (&some)[kSize]) {
  bool found = false;
#pragma GCC unroll 16
  for (size_t i = 0; i + 1 < kSize; ++i) found |= point == some[i];
  return found;
}
bool IsDigit(char32_t c) { return c < 0x80 ? c - '0' < 10 : u_isdigit(c); }
bool IsAlpha(char32_t c) { return c < 0x80 ? (c | 0x20) - 'a' < 26 : u_isalpha(c); }
bool IsAlnum(char32_t c) { return IsAlpha(c) || IsDigit(c); }
bool IsSymbol(char32_t c) {
  if (c < 0x80) return IsAmong(c, U"#$%&*+/=@\\^|~");
  return (U_GET_GC_MASK(c) & U_GC_S_MASK) != 0 || c == U'‰';
}

// The ends of the text count as line ends.
char32_t Fold(UChar32 c) {
  if (c < 0x80) return c == 0 || c == '\r' ? '\n' : c;
  if (c >= 0xFF01 && c <= 0xFF5E) return c - 0xFF01 + '!';  // Full-width ASCII.
  return c == U'−' || u_charType(c) == U_DASH_PUNCTUATION ? '-' : c;
}

char32_t Next(std::string_view text, size_t& at) { return Fold(NextCodePoint(text, at)); }
char32_t Previous(std::string_view text, size_t& at) { return Fold(PreviousCodePoint(text, at)); }

// Moves past all that are among `some`, and gives the first that is not.
template <size_t kSize>
char32_t Skip(std::string_view text, size_t& at, const char32_t (&some)[kSize]) {
  for (size_t next = at;; at = next) {
    if (const char32_t point = Next(text, next); !IsAmong(point, some)) return point;
  }
}

// Whether `point`, which is no letter or digit and lies in [begin, end), is a sign.
bool IsSign(std::string_view text, size_t begin, size_t end, char32_t point) {
  if (IsAmong(point, U"`´\uFFFD") || (point >= 0x80 && u_isUWhiteSpace(point))) return false;
  if (IsSymbol(point)) return true;
  const char32_t before = Previous(text, begin);
  const char32_t after = Fold(FirstCodePoint(text, end));
  if (IsDigit(before) && IsDigit(after)) return true;
  switch (point) {
    case '-':
      return IsAlpha(before) ? !IsAlnum(after) && after != '-'
                             : IsAlpha(after) || IsDigit(Skip(text, end, U" (."));
    case '.':
      return IsDigit(after) && !IsAlnum(before) && before != '.';
    case '<':  // Unless as brackets, around a tag or an address.
      return IsAlnum(before) || !IsAlpha(after);
    case '>':
      return !IsAlpha(before) || IsAlnum(after) || after == '=';
    case '!':  // Unequal, a negation, and a factorial that more of the sentence follows.
      return after == '=' || (IsAlpha(after) && IsAmong(before, U"\n (")) ||
             (IsDigit(before) && IsAmong(after, U"?.,)"));
    case '(':  // The mouth of a face, as in ":-(".
    case ')':
      return !IsAlnum(after) && IsAmong(before == '-' ? Previous(text, begin) : before, U":;");
    default:
      return false;
  }
}

// The end of the rule, or of the marks of a quoted or listed line, that begin at `at`; or else
// `at`.
size_t SkipLayout(std::string_view text, size_t at, char32_t point) {
  if (!IsAmong(point, U"-=*#~+>")) return at;
  size_t end = at, run = 0;
  for (size_t next = at; Next(text, next) == point; end = next) ++run;
  if (run > 3 && point != '>') return end;
  const bool margin = Fold(LastCodePoint(text.substr(0, at))) == '\n' &&
                      (point == '>' || (IsAmong(point, U"*#-") && text.substr(end, 1) == " "));
  if (!margin) return at;
  Skip(text, end, U"> ");
  return end;
}

}  // namespace

[[gnu::flatten]] std::span<const Sign> SignFinder::Find(std::string_view text, Span within) {
  signs_.clear();
  marks_.clear();
  marks_.resize(within.size());
  marks_.resize(HWY_DYNAMIC_DISPATCH(FindMarksKernel)(text.substr(within.begin, within.size()),
                                                      marks_.data()));
  size_t layout_end = 0, run_end = 0;
  char32_t last = 0;
  for (const uint32_t mark : marks_) {
    const uint32_t at = within.begin + mark;
    if (at < layout_end) continue;
    size_t end = at;
    const UChar32 given = NextCodePoint(text, end);
    if (given >= 0x80 && (U_GET_GC_MASK(given) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0)
      continue;
    // Words are folded, which makes 102 of 10².
    const bool raised = given >= 0x80 && IsAmong(given, U"⁰¹²³⁴⁵⁶⁷⁸⁹");
    const char32_t point = raised ? '^' : Fold(given);
    const bool begins_run = at != run_end || point != last;
    run_end = end;
    last = point;
    if (begins_run && (layout_end = SkipLayout(text, at, point)) > at) continue;
    if (IsSign(text, at, end, point)) {
      signs_.push_back({at, point, false});
    } else if (point == '!' ? IsDigit(LastCodePoint(text.substr(0, at)))
                            : IsAmong(point, U"()[]")) {
      signs_.push_back({at, point, true});
    }
  }
  return signs_;
}

uint64_t SignsOf(std::string_view text) {
  SignFinder finder;
  uint64_t signs = 0, in_formula = 0;
  char32_t next = 0;
  size_t passed = 0;
  for (const Sign& sign : finder.Find(text, {0, static_cast<uint32_t>(text.size())})) {
    if (passed <= sign.at) {
      for (passed = sign.at; !IsAlnum(next = Next(text, passed)) && passed < text.size();) {
      }
      next = IsAlnum(next) ? u_tolower(next) : 0;
    }
    uint64_t& hash = sign.only_in_formula ? in_formula : signs;
    hash = Mix(hash + (uint64_t{sign.point} << 32 | next));
  }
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
#endif
