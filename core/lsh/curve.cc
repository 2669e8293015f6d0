#include "core/lsh/curve.h"

#include <cmath>
#include <numbers>

namespace nearkin {

std::string_view Name(Family family) { return family == Family::kMinHash ? "minhash" : "simhash"; }

double CollisionProbability(Family family, double similarity) {
  return family == Family::kMinHash ? similarity : 1 - std::acos(similarity) / std::numbers::pi;
}

double CandidateProbability(Bands bands, double p) {
  return bands.empty() ? 0 : -std::expm1(bands.t * std::log1p(-std::pow(p, bands.r)));
}

std::optional<double> OwnSimilarity(Family family, Measure measure, double threshold) {
  if (measure.metric == Metric::kContainment) return std::nullopt;
  const bool cosine = measure.metric == Metric::kCosine;
  if (family == Family::kSimHash) return cosine ? threshold : 2 * threshold / (1 + threshold);
  if (measure.weights == Weights::kCount) return std::nullopt;
  return cosine ? threshold * threshold : threshold;
}

uint64_t SureSuccesses(uint64_t trials, double p, double miss) {
  if (p >= 1) return trials;
  // Callers keep the chance of no success at all within the range of a double.
  double exactly = std::exp(static_cast<double>(trials) * std::log1p(-p));
  double at_most = exactly;
  uint64_t k = 0;
  for (; k < trials && at_most <= miss && exactly > 0; ++k) {
    exactly *= static_cast<double>(trials - k) / static_cast<double>(k + 1) * p / (1 - p);
    at_most += exactly;
  }
  return k;
}

}  // namespace nearkin
