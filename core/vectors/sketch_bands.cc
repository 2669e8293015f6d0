#include "core/vectors/sketch_bands.h"

#include <algorithm>
#include <cmath>

#include "core/base/bisect.h"
#include "core/base/hash.h"

namespace nearkin {
namespace {

constexpr auto kBits = static_cast<double>(VectorSketch::kBits);

// The distances that two sketches may have, and what one band makes of each.
class MissCurve {
 public:
  MissCurve(int r, double cosine) {
    constexpr double kNegligible = -45;  // As a logarithm.
    const double p = DifferenceProbability(cosine);
    double log_chance = kBits * std::log1p(-p);
    double agrees = 1;  // That r bits avoid all that differ.
    for (uint32_t count = 0; count < VectorSketch::kBits; ++count) {
      const double differing = count;
      if (log_chance > kNegligible) terms_.push_back({log_chance, std::log1p(-agrees)});
      log_chance += std::log((kBits - differing) / (differing + 1) * p / (1 - p));
      agrees *= std::max(0.0, 1 - r / (kBits - differing));
    }
  }

  double MissWith(int bands) const {
    double miss = 0;
    for (const Term& term : terms_) miss += std::exp(term.log_chance + bands * term.log_miss);
    return miss;
  }

 private:
  struct Term {
    double log_chance;
    double log_miss;
  };

  std::vector<Term> terms_;
};

}  // namespace

SketchBand::SketchBand(int r, int band, uint64_t seed) {
  Random random(Mix(seed + kGoldenRatio) + band);
  while (std::ssize(bits_) < r) {
    const auto bit = static_cast<uint16_t>(random.Below(VectorSketch::kBits));
    if (std::ranges::count(bits_, bit) == 0) bits_.push_back(bit);
  }
}

double SketchBandRecall(Bands bands, double cosine) {
  return std::max(0.0, 1 - MissCurve(bands.r, cosine).MissWith(bands.t));
}

Bands FewestSketchBands(int r, double cosine, double miss, int most) {
  const MissCurve curve(r, cosine);
  if (curve.MissWith(most) > miss) return {};
  return {r, FirstFalse(1, most, [&](int t) { return curve.MissWith(t) > miss; })};
}

}  // namespace nearkin
