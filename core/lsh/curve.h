// The probabilities behind locality-sensitive hashing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/similarity.h"

namespace nearkin {

// MinHash's own similarity is Jaccard, and SimHash's is cosine.
enum class Family { kMinHash, kSimHash };

std::string_view Name(Family family);

// A pair is a candidate when all r hashes agree in at least one of t bands.
struct Bands {
  int r = 0;
  int t = 0;

  bool empty() const { return t == 0; }
  bool operator==(const Bands&) const = default;
};

// The chance that one hash agrees, at the family's own similarity.
double CollisionProbability(Family family, double similarity);

// The S-curve, 1 − (1 − p^r)^t, where one hash agrees with probability p.
double CandidateProbability(Bands bands, double p);

// The least similarity of the family's own kind that a pair at `threshold` can have. Nothing if
// there is no bound, as for containment. SimHash must weigh shingles as the measure does.
std::optional<double> OwnSimilarity(Family family, Measure measure, double threshold);

// The largest k such that `trials` tries, each with chance p, give fewer than k successes with
// probability at most `miss`.
uint64_t SureSuccesses(uint64_t trials, double p, double miss);

}  // namespace nearkin
