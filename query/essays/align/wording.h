// A text as the aligner sees it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/text/analyzer.h"
#include "query/essays/align/lexicon.h"

namespace nearkin {

// What stands between two words.
enum class Break : uint8_t {
  kNone,
  kMinor,  // A line end or a colon before a capital, or a full stop before none.
  kSentence,
  kParagraph,
};

// `words` has the bytes of each word of a text. Gives those that begin within `bytes`.
inline Span WordsWithin(std::span<const Span> words, Span bytes) {
  const auto first_from = [&](uint32_t byte) -> uint32_t {
    return std::ranges::lower_bound(words, byte, {}, &Span::begin) - words.begin();
  };
  return {first_from(bytes.begin), first_from(bytes.end)};
}

// Holds no view of its text.
struct Wording {
  // The words of one stem.
  struct Term : Stem {
    uint32_t count;
  };

  uint32_t size() const { return static_cast<uint32_t>(words.size()); }
  const Term& term(uint32_t word) const { return vocabulary[terms[word]]; }
  // The bytes of a stretch of words, which is not empty.
  Span Bytes(Span range) const { return {spans[range.begin].begin, spans[range.end - 1].end}; }
  Span WordsIn(Span bytes) const { return WordsWithin(spans, bytes); }

  // Leaves out each word whose flag is not 0, so that its neighbours meet. Call it once.
  void Remove(std::span<const uint8_t> flags);
  // Whether words were left out just before this one.
  bool FollowsCut(uint32_t word) const { return std::ranges::binary_search(cuts, word); }

  std::vector<uint64_t> words;  // Hashes.
  std::vector<Span> spans;      // In bytes.
  std::vector<uint32_t> terms;  // Places in `vocabulary`.
  std::vector<Break> breaks;    // Before each word, and after the last.
  std::vector<Term> vocabulary;
  std::vector<uint32_t> cuts;  // Ascending.
};

// Whether the word is in one of the stretches, which are in order and disjoint.
inline bool AnyHolds(std::span<const Span> stretches, uint32_t word) {
  const auto stretch = std::ranges::upper_bound(stretches, word, {}, &Span::end);
  return stretch != stretches.end() && stretch->begin <= word;
}

// Make one a thread and reuse it.
class WordingReader {
 public:
  explicit WordingReader(TextOptions options = {}) : analyzer_(options) {}

  Wording Read(std::string_view text);

  // Holds the last text read.
  const Analyzer& analyzer() const { return analyzer_; }

 private:
  void FindTerms(Wording& wording);

  Analyzer analyzer_;
  Lexicon lexicon_;
  absl::flat_hash_map<uint64_t, uint32_t, std::hash<uint64_t>> terms_;  // Of one text, by stem.
};

}  // namespace nearkin
