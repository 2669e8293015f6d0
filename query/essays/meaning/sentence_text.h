// A text as the search by meaning sees it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/embed/text_meaning.h"
#include "query/essays/align/wording.h"

namespace nearkin {

using Stems = std::vector<uint64_t>;  // Of content words, ascending and distinct.

struct SentenceText {
  struct Sentence {
    Span words{};
    Stems stems;
    float next_cosine = 0;  // With the sentence after it.
    // It is never linked, and the sentences around it count as neighbours.
    bool set_apart = false;
    float matched = 0;  // The share of its words that matching by words has found.
  };

  SentenceText() = default;
  // Sets apart what is too little to compare, such as a row of numbers.
  SentenceText(TextMeaning meaning, const Wording& wording);

  uint32_t size() const { return static_cast<uint32_t>(sentences.size()); }
  // Each takes a stretch of sentences, which is not empty.
  Span Bytes(Span range) const {
    return {meaning[range.begin].span.begin, meaning[range.end - 1].span.end};
  }
  Span Words(Span range) const {
    return {sentences[range.begin].words.begin, sentences[range.end - 1].words.end};
  }
  float Tokens(Span range) const;
  // The share of the words in them that `other` has too, anywhere.
  float ShareKnownTo(const SentenceText& other, Span range) const;

  // `flags` has one for each word. A sentence goes if at least `share` of its words have theirs.
  void SetApart(std::span<const uint8_t> flags, float share);
  void SetMatched(std::span<const uint8_t> flags);

  TextMeaning meaning;
  std::vector<Sentence> sentences;
  std::vector<uint64_t> words;       // Hashes.
  std::vector<uint64_t> vocabulary;  // The same, ascending and distinct.
};

// `words` has the bytes of each word. Gives `value` to the flag of each that begins within `bytes`.
void FlagWords(std::span<const Span> words, Span bytes, uint8_t value, std::vector<uint8_t>& flags);

// How much it says that two sentences share a stem: less the more texts of the class have it.
class StemWeights {
 public:
  void Add(const SentenceText& text);
  // From 0 to 1.
  float Overlap(const Stems& a, const Stems& b) const;

 private:
  float Of(uint64_t stem) const;

  uint32_t texts_ = 0;
  absl::flat_hash_map<uint64_t, uint32_t> holders_;
};

}  // namespace nearkin
