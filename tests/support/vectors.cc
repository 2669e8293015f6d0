#include "tests/support/vectors.h"

#include <cmath>
#include <numbers>

namespace nearkin {
namespace {

double PlainDot(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(a[i]) * b[i];
  return sum;
}

// a * x + b * y.
Vector Combine(double a, const Vector& x, double b, const Vector& y) {
  Vector sum(x.size());
  for (size_t i = 0; i < x.size(); ++i) sum[i] = static_cast<float>(a * x[i] + b * y[i]);
  return sum;
}

Vector Unit(const Vector& x) { return Combine(1 / std::sqrt(PlainDot(x, x)), x, 0, x); }

}  // namespace

Vector RandomDirection(Random& random, size_t dimensions) {
  Vector vector(dimensions);
  for (float& value : vector) {
    const double radius = std::sqrt(-2 * std::log(1 - random.Uniform()));
    value = static_cast<float>(radius * std::cos(2 * std::numbers::pi * random.Uniform()));
  }
  return Unit(vector);
}

Vector AtCosine(Random& random, const Vector& vector, double cosine) {
  const Vector along = Unit(vector);
  const Vector other = RandomDirection(random, vector.size());
  const Vector across = Unit(Combine(1, other, -PlainDot(other, along), along));
  return Combine(cosine, along, std::sqrt(1 - cosine * cosine), across);
}

double PlainCosine(std::span<const float> a, std::span<const float> b) {
  return PlainDot(a, b) / std::sqrt(PlainDot(a, a) * PlainDot(b, b));
}

std::vector<Vector> RelatedVectors(Random& random, size_t count, size_t dimensions,
                                   double background) {
  const Vector centre = RandomDirection(random, dimensions);
  std::vector<Vector> vectors;
  while (vectors.size() < count) {
    const bool related = !vectors.empty() && random.Below(2) == 0;
    const Vector& from = related ? vectors[random.Below(vectors.size())] : centre;
    const double cosine = related ? 0.85 + 0.15 * random.Uniform() : std::sqrt(background);
    const Vector unit = AtCosine(random, from, cosine);
    vectors.push_back(Combine(0.1 + 10 * random.Uniform(), unit, 0, unit));
  }
  return vectors;
}

Vector Flatten(const std::vector<Vector>& vectors) {
  Vector all;
  for (const Vector& vector : vectors) all.insert(all.end(), vector.begin(), vector.end());
  return all;
}

std::vector<PlainPair> PlainPairs(const std::vector<Vector>& vectors, double threshold, bool greedy,
                                  size_t references) {
  std::vector<size_t> kept;
  std::vector<PlainPair> pairs;
  for (size_t later = 0; later < vectors.size(); ++later) {
    bool stays = true;
    for (size_t i = 0; i < kept.size() && stays && later >= references; ++i) {
      const double cosine = PlainCosine(vectors[later], vectors[kept[i]]);
      if (cosine < threshold) continue;
      pairs.push_back({later, kept[i], cosine});
      stays = !greedy;
    }
    if (stays) kept.push_back(later);
  }
  return pairs;
}

}  // namespace nearkin
