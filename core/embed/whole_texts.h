// One vector for a whole text.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/embed/encoder.h"
#include "core/vectors/embedder.h"

namespace nearkin {

// Most rewrites and translations reach the first, and few other texts on their subject do. The
// second is for jobs that leave a document out. bench/meaning.py measures both.
inline constexpr double kDefaultMeaningThreshold = 0.7;
inline constexpr double kDefaultMeaningDuplicateThreshold = 0.95;

// Of length 1. It is the mean of the sentences' vectors, plus how they change from the start of the
// text to its end. By the mean alone, any two long texts on one subject would be alike. Its
// numbers count too. A text without sentences is like no other but its copies.
std::vector<float> WholeVector(std::string_view text, const TextMeaning& meaning);

// Works on the threads of `workers`, which must outlive it, or without any on its caller's.
std::shared_ptr<const Embedder> MakeEmbedder(Encoder encoder, Workers* workers = nullptr);

}  // namespace nearkin
