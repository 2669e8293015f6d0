// A document's words by number. It is analyzed a slice at a time, and only as far as is asked, so a
// huge one needs little more memory than its text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "core/text/analyzer.h"

namespace nearkin {

// How one attempt hashes words.
struct WordHashing {
  // Whether the analyzer's own hashes serve. Otherwise it must give Detail::kWords.
  bool plain() const { return seed == 0 && mask == ~uint64_t{0}; }
  void Append(const Analyzer& text, Span words, Buffer<uint64_t>& out) const;

  uint64_t seed = 0;
  uint64_t mask = ~uint64_t{0};
};

// Takes off the start of `text` as much as stays in the cache, and has the same words on its own.
std::string_view TakeSlice(std::string_view& text);

// Every word that is asked for must exist. Asking in nearly ascending order is fastest.
class SlicedWords {
 public:
  explicit SlicedWords(Analyzer::Detail detail) : detail_(detail) {}

  // `text` must last until the next call.
  void Reset(std::string_view text);

  // In bytes. Needs Detail::kOffsets.
  Span source(uint32_t word);
  Span source(Span words) { return {source(words.begin).begin, source(words.end - 1).end}; }
  // The words as folded, each with a space after it; until the next call.
  std::string_view Spell(Span words);
  void AppendHashes(Span words, const WordHashing& hashing, Buffer<uint64_t>& out);

 private:
  struct Slice {
    Span words;
    Span bytes;
  };
  struct Analyzed {
    bool Holds(uint32_t word) const { return word - slice.words.begin < slice.words.size(); }

    Slice slice{};
    Analyzer analyzer{{.shingle = 1}};
  };

  const Analyzed& Find(uint32_t word);
  // Calls visit(analyzer, its own numbers of some of the words), in order.
  template <typename Visit>
  void ForEachSlice(Span words, Visit visit);

  Analyzer::Detail detail_;
  std::string_view text_;
  std::vector<Slice> slices_;  // Those met so far.
  // An even slice and an odd one, since neighbouring words may lie in two.
  std::array<Analyzed, 2> analyzed_;
  Buffer<char> spelling_;
};

}  // namespace nearkin
