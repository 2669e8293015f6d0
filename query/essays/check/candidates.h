// Chooses the texts to align with each submission, by the phrases that they share.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/check/outside.h"

namespace nearkin {

// For each text, the submissions to compare with it, ascending.
using Candidates = std::vector<std::vector<uint32_t>>;

// A submission gets the texts that have several of its rarer phrases close together, and for each
// of its runs of twelve words that others have, at least one of those. Given texts, the index and
// classmates are chosen from separately, so that a larger class never hides a source.
absl::StatusOr<Candidates> ChooseCandidates(const ClassSearch& search,
                                            std::span<const OutsideText> outside);

}  // namespace nearkin
