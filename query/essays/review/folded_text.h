// Finds quoted wording in a text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/analyzer.h"
#include "query/essays/align/wording.h"

namespace nearkin {

// A text's folded words, end to end. A quotation is found by its letters, since a script without
// spaces may fall into other words when it is taken out of its sentence.
class FoldedText {
 public:
  FoldedText(std::string_view text, const TextOptions& options);

  uint32_t size() const { return static_cast<uint32_t>(spans_.size()); }
  Span bytes(uint32_t word) const { return spans_[word]; }
  std::span<const Span> spans() const { return spans_; }
  Span WordsIn(Span bytes) const { return WordsWithin(spans_, bytes); }

  // Each run of whole words, among those `within`, that has the letters of `quoted`.
  std::vector<Span> Find(const FoldedText& quoted, Span within) const;
  // The word in which word `word` of `quoted` begins, if Find() gave a run from `first`.
  uint32_t Counterpart(const FoldedText& quoted, uint32_t word, uint32_t first) const;

 private:
  uint32_t WordAt(size_t letter) const;

  std::string letters_;
  std::vector<uint32_t> starts_;  // Of each word in `letters_`, and then their end.
  std::vector<Span> spans_;
};

}  // namespace nearkin
