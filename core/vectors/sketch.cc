#include "core/vectors/sketch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/bisect.h"
#include "core/lsh/rules.h"

namespace nearkin {

double DifferenceProbability(double cosine) {
  // The most that rounding two vectors to 16 bits adds to their angle; see Hyperplanes.
  constexpr double kRounding = 0.004;
  return (std::acos(cosine) + kRounding) / std::numbers::pi;
}

SketchFilter SketchFilter::For(double cosine, double miss) {
  const double p = DifferenceProbability(cosine);
  SketchFilter filter{};
  for (size_t i = 0; i < kCheckpoints.size(); ++i) {
    const uint32_t bits = 64 * kCheckpoints[i];
    filter.most[i] = FirstFalse(0U, bits, [&](uint32_t most) {
      return BinomialTail(bits, most + 1, p) > miss / kCheckpoints.size();
    });
  }
  return filter;
}

SketchFilter SketchFilter::Open() {
  SketchFilter filter{};
  filter.most.fill(VectorSketch::kBits);
  return filter;
}

bool SketchFilter::Passes(const VectorSketch& a, const VectorSketch& b) const {
  uint32_t distance = 0;
  for (size_t i = 0, done = 0; i < kCheckpoints.size(); done = kCheckpoints[i++]) {
    distance += a.Distance(b, done, kCheckpoints[i]);
    if (distance > most[i]) return false;
  }
  return true;
}

}  // namespace nearkin
