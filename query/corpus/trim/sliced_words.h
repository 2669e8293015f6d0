// A document's words by number. It is analyzed a slice at a time, and only as far as is asked, so a
// huge one needs little more memory than its text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/buffer.h"
#include "core/text/analyzer.h"
#include "core/text/signs.h"

namespace nearkin {

// How one attempt hashes words.
struct WordHashing {
  // Whether the analyzer's own hashes serve. Otherwise it must give Detail::kWords.
  bool plain() const { return seed == 0 && mask == ~uint64_t{0}; }

  uint64_t seed = 0;
  uint64_t mask = ~uint64_t{0};
};

// Takes off the start of `text` as much as stays in the cache, and has the same words on its own.
// What stands between two words of a line is not divided.
std::string_view TakeSlice(std::string_view& text);

// The words of one slice. With `signs`, a sign becomes part of each word whose cut may take it
// along: of "5" in "5% more", and of both in "a + b" and "a+b". One in a line without words becomes
// part of the next word.
class SliceAnalyzer {
 public:
  explicit SliceAnalyzer(bool signs) : with_signs_(signs) {}

  // `slice` is a view into `text`. `carried` is what the slice before it returned, or 0 for the
  // first: the signs that wait for a word.
  uint64_t Analyze(std::string_view text, std::string_view slice, Analyzer::Detail detail,
                   uint64_t carried);

  const Analyzer& analyzer() const { return analyzer_; }
  uint32_t size() const { return analyzer_.words().size(); }
  // A hash; 0 for none.
  uint64_t SignsAt(uint32_t word) const { return signs_.empty() ? 0 : signs_[word]; }
  // Until the next call.
  std::span<const uint64_t> Hashes(Span words, const WordHashing& hashing);

 private:
  // The first word from `from` on that begins after this byte of the slice, or else size().
  uint32_t FirstWordAfter(uint32_t byte, uint32_t from) const;

  bool with_signs_;
  Analyzer analyzer_{{.shingle = 1}};
  SignFinder finder_;
  Buffer<uint64_t> signs_;  // For each word and the one after the slice; or empty.
  Buffer<uint64_t> hashes_;
};

// Every word that is asked for must exist. Asking in nearly ascending order is fastest.
class SlicedWords {
 public:
  SlicedWords(Analyzer::Detail detail, bool signs)
      : detail_(detail),
        analyzed_{Analyzed{SliceAnalyzer(signs)}, Analyzed{SliceAnalyzer(signs)}} {}

  // `text` must last until the next call.
  void Reset(std::string_view text);

  // In bytes. Needs Detail::kOffsets.
  Span source(uint32_t word);
  Span source(Span words) { return {source(words.begin).begin, source(words.end - 1).end}; }
  // The first of some words that begins after this byte, or else their end. Likewise.
  uint32_t FirstWordAfter(uint32_t byte, Span among);
  // The words as folded, each with its signs and a space after it; until the next call.
  std::string_view Spell(Span words);
  void AppendHashes(Span words, const WordHashing& hashing, Buffer<uint64_t>& out);

 private:
  struct Slice {
    Span words;
    Span bytes;
    uint64_t carried_in, carried_out;
  };
  struct Analyzed {
    bool Holds(uint32_t word) const { return word - slice.words.begin < slice.words.size(); }

    SliceAnalyzer words;
    Slice slice{};
  };

  Analyzed& Find(uint32_t word);
  // Calls visit(a slice, its own numbers of some of the words), in order.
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
