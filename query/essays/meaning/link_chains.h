// The second step towards a lead: which links follow each other in both texts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/meaning/links.h"
#include "query/essays/meaning/model.h"

namespace nearkin {

// Each chain is a list of places in `links`. Chains are in the order of `a`, and do not overlap
// there. `odds` has the log odds of each link.
std::vector<std::vector<uint32_t>> ChainLinks(const SentenceText& a, const SentenceText& b,
                                              std::span<const SentenceLink> links,
                                              std::span<const float> odds,
                                              const MeaningModel& model);

}  // namespace nearkin
