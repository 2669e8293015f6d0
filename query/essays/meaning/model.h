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
  float length = 0;  // The logarithm of the shorter's tokens, less that of a usual sentence.
  float cosine_by_length = 0;
  float rare_words = 0;  // As in StemWeights::Shared().
  float unequal = 0;     // The logarithm of the longer's tokens over the shorter's.
  // These are high for sentences that say what any text on their subject would. Each is a mean
  // cosine: with the sentences around them, with the rest of the other text, and with the nearest
  // sentences of third texts.
  float own_subject = 0;
  float other_subject = 0;
  float background = 0;
  float constant = 1;
};

// The same for a chain of links.
struct ChainFacts {
  float worth = 0;  // This and the next two are logarithms. See LinkChain.
  float links = 0;
  float in_step = 0;
  float weakest = 0;        // The lowest log odds of a link.
  float unequal_sides = 0;  // As LinkFacts::unequal, of the whole.
  // These two tell separate accounts of one event from a rewrite. The first is the share of links
  // that go back to a sentence which the chain had left. The second is the logarithm of 1 plus the
  // names and numbers, for each link, that one side has and the other text lacks.
  float returns = 0;
  float own_details = 0;
  // The mean cosine of a link's sentences with the counterparts of the links around it. It is high
  // for text that the model cannot read, to which any order would do as well.
  float crosswise = 0;
  // Means over the links.
  float cosine = 0;
  float unequal = 0;
  float mutual = 0;  // This and the next are as in SentenceLink.
  float rival = 0;
  float own_subject = 0;
  float background = 0;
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

// Logistic regressions. A chain whose log odds reach 0 is a lead.
struct LeadWeights {
  LinkFacts link;
  ChainFacts chain;
};

// Within a language, rare words tell much. Between two they tell nothing and cosines are lower, but
// a translation keeps the order and the lengths of the sentences.
extern const LeadWeights kRewriteWeights;
extern const LeadWeights kTranslationWeights;

struct MeaningModel {
  const LeadWeights& weights(bool foreign) const { return foreign ? translation : rewrite; }

  LeadWeights rewrite = kRewriteWeights;
  LeadWeights translation = kTranslationWeights;

  // Sentences are foreign to a text that has at most this share of their words. A translation keeps
  // names and numbers, while any text of the same language has the small words.
  float most_known_when_foreign = 0.33F;
  // The same for sentences of the first text, whose other parts may share the second's language.
  float most_known_when_inset = 0.15F;
  // Two texts with a chain of these odds, judged as if there were no others, are kin. Kin are no
  // background to each other, or those who rewrite one text would excuse one another.
  float kin_bar = 2;
  // Where there are too few third texts, the missing ones are taken to come as near as essays on
  // one prompt do.
  float assumed_background = 0.55F;
  // A third text counts as at least this near. Otherwise an archive of other subjects would make
  // two essays on one prompt look alike.
  float least_background = 0.5F;
  // A sentence this near to one of a reading or a template restates it.
  float restates = 0.75F;

  // Chains are made generously, and judged afterwards. A link adds its log odds and `head_start`.
  float least_cosine = 0.3F;
  float head_start = 5.5F;
  float most_odds = 4;  // Of one link, so that a single sentence proves nothing.
  float skip = 1;       // The cost of each sentence without a counterpart.
  float jump = 1.5F;    // Of another order.
  float reuse = 2;      // Of a sentence of the source that is linked twice.

  // For fitting: these hear of each link and chain as it is weighed, from any thread. `a` and `b`
  // are the numbers of the texts.
  std::function<void(uint32_t a, uint32_t b, const SentencePair&, bool foreign, const LinkFacts&)>
      on_link;
  std::function<void(uint32_t a, uint32_t b, const Lead&, bool foreign, const ChainFacts&)>
      on_chain;
};

}  // namespace nearkin
