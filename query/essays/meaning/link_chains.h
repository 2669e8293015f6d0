// The second step towards a lead: which links follow each other in both texts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/meaning/links.h"
#include "query/essays/meaning/model.h"

namespace nearkin {

struct LinkChain {
  std::vector<uint32_t> links;  // Their places.
  // The sum of their log odds and head starts, less the costs of the steps between them.
  float worth = 0;
  uint32_t in_step = 0;  // The links that follow the one before at once, in both texts.
};

// Whether a link of these log odds can be in a chain.
bool IsWorthChaining(float odds, const MeaningModel& model);

// Chains are in the order of `a`, and do not overlap there. `odds` has the log odds of each link.
std::vector<LinkChain> ChainLinks(const SentenceText& a, const SentenceText& b,
                                  std::span<const SentenceLink> links, std::span<const float> odds,
                                  const MeaningModel& model);

}  // namespace nearkin
