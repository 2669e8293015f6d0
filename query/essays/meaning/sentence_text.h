// A text as the search by meaning sees it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/embed/text_meaning.h"
#include "query/essays/align/lead.h"
#include "query/essays/align/wording.h"

namespace nearkin {

using Stems = std::vector<uint64_t>;  // Of content words, ascending and distinct.

// The mean of some cosines. With few, it leans towards that of two sentences on one subject.
class MeanCosine {
 public:
  void Add(float cosine) {
    sum_ += cosine;
    ++count_;
  }
  float mean() const { return sum_ / count_; }

 private:
  float sum_ = 0.3F;
  float count_ = 1;
};

struct SentenceText {
  struct Sentence {
    Span words{};
    uint32_t paragraph = 0;  // Its number.
    Stems stems;
    Stems details;          // Those of its names and numbers.
    float next_cosine = 0;  // With the sentence after it.
    float own_subject = 0;  // As in LinkFacts.
    // It is never linked, and the sentences around it count as neighbours.
    bool set_apart = false;
    float matched = 0;  // The share of its words that matching by words has found.
  };

  SentenceText() = default;
  // Sets apart what is too little to compare, such as a row of numbers.
  SentenceText(TextMeaning meaning, std::string_view text, const Wording& wording);

  uint32_t size() const { return static_cast<uint32_t>(sentences.size()); }
  // Each takes a stretch of sentences, which is not empty.
  Span Bytes(Span range) const {
    return {meaning[range.begin].span.begin, meaning[range.end - 1].span.end};
  }
  Span Words(Span range) const {
    return {sentences[range.begin].words.begin, sentences[range.end - 1].words.end};
  }
  float Tokens(Span range) const;
  bool AnySetApart(Span range) const;
  // The share of the words in them that `other` has too, anywhere.
  float ShareKnownTo(const SentenceText& other, Span range) const;

  // `flags` has one for each word. A sentence goes if at least `share` of its words have theirs.
  void SetApart(std::span<const uint8_t> flags, float share);
  void SetMatched(std::span<const uint8_t> flags);

  TextMeaning meaning;
  std::vector<Sentence> sentences;
  std::vector<uint64_t> words;                             // Hashes.
  std::vector<uint64_t> vocabulary;                        // The same, ascending and distinct.
  absl::flat_hash_map<uint64_t, uint32_t> sentences_with;  // Each stem.
};

// `words` has the bytes of each word. Gives `value` to the flag of each that begins within `bytes`.
void FlagWords(std::span<const Span> words, Span bytes, uint8_t value, std::vector<uint8_t>& flags);
// Flags the words in the lead's sentences that are not `taken`. Returns how many had no flag.
uint32_t FlagLeadWords(std::span<const Span> words, const Lead& lead,
                       std::span<const uint8_t> taken, std::vector<uint8_t>& flags);

// How much it says that two sentences share a stem: less the more texts of the class have it, and
// the more sentences of their own two texts do.
class StemWeights {
 public:
  void Add(const SentenceText& text);
  // The logarithm of 1 plus the weights of the stems that these sentences share, each at most 1.
  float Shared(const SentenceText& a, Span in_a, const SentenceText& b, Span in_b) const;

 private:
  float Of(uint64_t stem) const;

  uint32_t texts_ = 0;
  absl::flat_hash_map<uint64_t, uint32_t> holders_;
};

}  // namespace nearkin
