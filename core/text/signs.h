// What tells "C" from "C++" and "12 + 7" from "12 - 7", whose words are the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "core/text/span.h"

namespace nearkin {

// Signs are symbols, and the punctuation that acts as one. Sentence punctuation, hyphens, rules
// such as "-----", and the marks that begin a quoted or listed line are not.
struct Sign {
  uint32_t at;     // In bytes.
  char32_t point;  // Folded, so that a full-width plus is a plus. A raised digit is '^'.
  // A bracket, or a "!" after a number. Those matter in a formula, and not in prose.
  bool only_in_formula;
};

// Keeps its buffers between texts.
class SignFinder {
 public:
  // Those in some bytes of `text`, in order, until the next call. `within` must not begin or end
  // between two marks of one line.
  std::span<const Sign> Find(std::string_view text, Span within);

 private:
  Buffer<uint32_t> marks_;
  std::vector<Sign> signs_;
};

// Below this many words, one changed word takes a pair under the default threshold. Such texts are
// not duplicates either if their words are the same and their signs are not.
inline constexpr size_t kShortTextWords = 50;

// A hash of the signs, each with the letter or digit that follows it; 0 if there are none.
uint64_t SignsOf(std::string_view text);

// No text of more bytes is taken for short by AreVariants().
inline constexpr size_t kShortTextBytes = 2048;

// Whether two short texts have most of their words in common, yet are not the same in words and
// signs. What differs is then the point, and a model cannot tell "approved" for "accepted" from
// "approved" for "rejected".
bool AreVariants(std::string_view a, std::string_view b);

}  // namespace nearkin
