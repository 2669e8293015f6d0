// The weights and limits that decide what is a lead. bench/leads.py measures and fits them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

#include "query/essays/align/lead.h"

namespace nearkin {

// What is known of two sentences, or the weight of each such fact.
struct LinkFacts {
  float cosine = 0;
  float shared_words = 0;  // From 0 to 1, with rare words counting most.
  float length = 0;        // The logarithm of the shorter's tokens, less that of a usual sentence.
  float cosine_by_length = 0;
  float nearest_other = 0;  // As in Background.
  float usual_other = 0;
  float texts = 0;  // The logarithm of how many texts those two come from.
  float constant = 1;
};

// The same for a chain of links. The first five are means over its links.
struct ChainFacts {
  float link = 0;  // Log odds.
  float usual_other = 0;
  // The cosine with the nearest sentence elsewhere in the other text. It is high if the two texts
  // only have a subject in common.
  float rival = 0;
  float usual_or_rival = 0;  // Whichever is higher.
  float cosine = 0;
  float any_pair = 0;  // The mean cosine of all sentences of one side with all of the other.
  float links = 0;     // A logarithm.
  float a_paired = 0;  // The share of each side's tokens that are in links.
  float b_paired = 0;
  float unequal = 0;  // The logarithm of the longer side's tokens over the shorter's.
  float constant = 1;
};

// The log odds of a rewrite or a translation.
template <typename Facts>
float Weigh(const Facts& facts, const Facts& weights) {
  using Values = std::array<float, sizeof(Facts) / sizeof(float)>;
  const auto values = std::bit_cast<Values>(facts);
  return std::inner_product(values.begin(), values.end(), std::bit_cast<Values>(weights).begin(),
                            0.0F);
}

// Logistic regressions. Between languages, words say nothing.
extern const LinkFacts kLinkWeights;
extern const LinkFacts kForeignLinkWeights;
extern const ChainFacts kChainWeights;

struct MeaningModel {
  LinkFacts link = kLinkWeights;
  LinkFacts foreign_link = kForeignLinkWeights;
  ChainFacts chain = kChainWeights;

  // The log odds from which a chain is a lead.
  float bar = -0.5F;
  // Two texts with a chain of these odds, judged as if there were no others, are kin. Kin are no
  // background to each other, or those who rewrite one text would excuse one another.
  float kin_bar = 2;
  // Where there are too few other texts to tell, they are taken to come as near as essays on one
  // prompt do: the nearest, and any other.
  float assumed_nearest = 0.63F;
  float assumed_other = 0.55F;
  // A sentence this near to one of a reading or a template restates it.
  float restates = 0.75F;

  // Chains are made generously, and judged afterwards. A link adds its log odds and `head_start`.
  float least_cosine = 0.3F;
  float head_start = 4.5F;
  float most_odds = 6;  // Of one link, so that a single sentence proves nothing.
  float skip = 0.7F;    // The cost of each sentence without a counterpart.
  float jump = 1.5F;    // Of another order.
  float reuse = 1.5F;   // Of a sentence of the source that is linked twice.

  // For fitting: these hear of each link and chain as it is weighed, from any thread. `a` and `b`
  // are the numbers of the texts.
  std::function<void(uint32_t a, uint32_t b, const SentencePair&, const LinkFacts&)> on_link;
  std::function<void(uint32_t a, uint32_t b, const Lead&, const ChainFacts&)> on_chain;
};

}  // namespace nearkin
