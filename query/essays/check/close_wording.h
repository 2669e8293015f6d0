// Where a passage's two sides are close, and what each word there weighs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/check/match.h"
#include "query/essays/check/model.h"

namespace nearkin {

// Numbered as the submission's words are.
struct CloseStretch {
  Span words;
  float weight;
};

// The stretches of `words` whose `values`, one for each, add up to most.
std::vector<CloseStretch> FindStretches(Span words, std::span<const float> values,
                                        const ScoringModel& model);

// How long a word is, as a share of a word in an alphabet.
float LengthOf(const Stem& word, const ScoringModel& model);

// One passage, whoever else has its words.
class CloseWording {
 public:
  static constexpr uint32_t kUnshared = ~uint32_t{0};

  CloseWording(const Wording& wording, const PairMatch& match, const FoundPassage& passage,
               const ScoringModel& model);

  // The source's word that `word` is paired with. A stray word in the writer's own sentence has
  // none.
  uint32_t partner(uint32_t word) const { return partners_[word - words_.begin]; }
  bool shared(uint32_t word) const { return partner(word) != kUnshared; }
  // Whether a shared word is one of three in a row on both sides.
  bool IsInPhrase(uint32_t word) const;
  // A shared word's weight, or another's cost as a negative number.
  float value(uint32_t word) const { return values_[word - words_.begin]; }
  std::span<const CloseStretch> stretches() const { return stretches_; }

 private:
  void SetValues(const Wording& wording, const FoundPassage& passage, const ScoringModel& model);
  // The first word of each.
  std::vector<uint32_t> FindBlanks(const Wording& wording, const ScoringModel& model) const;
  bool IsOwnSentence(const Wording& wording, Span sentence, const ScoringModel& model) const;
  // Whether there were any.
  bool DropOwnSentences(const Wording& wording, const ScoringModel& model);

  Span words_;
  std::vector<uint32_t> partners_;
  std::vector<float> values_;
  std::vector<CloseStretch> stretches_;
};

}  // namespace nearkin
