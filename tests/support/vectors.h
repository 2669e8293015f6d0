// Made-up embeddings, and their cosines worked out the slow, plain way.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/hash.h"

namespace nearkin {

using Vector = std::vector<float>;

// Of length 1, in a direction chosen evenly.
Vector RandomDirection(Random& random, size_t dimensions);
// Of length 1, with exactly that cosine to `vector`.
Vector AtCosine(Random& random, const Vector& vector, double cosine);
double PlainCosine(std::span<const float> a, std::span<const float> b);

// Unrelated ones have a cosine of about `background`, as in a real model. Half are near an earlier
// one, at cosines from 0.85 to 1, and lengths vary.
std::vector<Vector> RelatedVectors(Random& random, size_t count, size_t dimensions,
                                   double background);
Vector Flatten(const std::vector<Vector>& vectors);

struct PlainPair {
  size_t later;
  size_t earlier;
  double cosine;
};
// In order of the later, then of the earlier. With `greedy`, only each one's first match among
// those that had none. The first `references` have no matches of their own.
std::vector<PlainPair> PlainPairs(const std::vector<Vector>& vectors, double threshold, bool greedy,
                                  size_t references = 0);

}  // namespace nearkin
