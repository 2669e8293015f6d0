// Finds the whole sentences or lines among a document's repeated words.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/sentences.h"
#include "query/corpus/trim/rules.h"
#include "query/corpus/trim/sliced_words.h"

namespace nearkin {

// Not thread-safe.
class UnitFinder {
 public:
  // `words` is the list of each text that is given.
  UnitFinder(TrimUnit unit, SlicedWords& words) : unit_(unit), words_(words) {}

  // The whole units within `repeated`, in a text of `word_count` words. It may be empty.
  Span WholeUnits(std::string_view text, uint32_t word_count, Span repeated);

 private:
  // Whether a unit begins with this word, which is not the first.
  bool Begins(std::string_view text, uint32_t word);
  bool BeginsSentence(std::string_view text, Span gap);

  TrimUnit unit_;
  SlicedWords& words_;
  std::optional<SentenceSplitter> splitter_;  // Made on first use, as it loads rules.
  std::string split_;  // The last text that it split, which in a loop comes again.
  std::vector<Span> sentences_;
};

}  // namespace nearkin
