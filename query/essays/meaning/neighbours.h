// For each sentence of a text, the other texts that come nearest to saying the same.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/meaning/model.h"
#include "query/essays/meaning/sentence_text.h"

namespace nearkin {

class Neighbours {
 public:
  struct Neighbour {
    uint32_t text;
    float cosine;  // With the text's nearest sentence.
  };

  static constexpr size_t kKept = 12;

  Neighbours() = default;
  // `text` outlives this.
  explicit Neighbours(const SentenceText& text) : text_(&text), lists_(text.size()) {}

  // Each text is offered once for a sentence.
  void Offer(uint32_t sentence, Neighbour neighbour);
  // Offers a text for every sentence.
  void Offer(uint32_t text, const TextMeaning& meaning);

  // The texts that are nearest to several sentences in a row, ascending.
  std::vector<uint32_t> ChooseCandidates() const;
  // For each sentence, the mean cosine of the five nearest texts. What any essay on the subject
  // says is no lead.
  std::vector<float> BackgroundWithout(absl::FunctionRef<bool(uint32_t text)> is_left_out,
                                       const MeaningModel& model) const;

 private:
  const SentenceText* text_ = nullptr;
  std::vector<std::vector<Neighbour>> lists_;  // Nearest first.
};

// For each sentence of `a`, its cosine with the nearest of `b`, or -1 if that has none.
std::vector<float> NearestCosines(const TextMeaning& a, const TextMeaning& b);

}  // namespace nearkin
