// Bands whose bits are drawn from one long sketch, so that any number of them costs no more planes.
#pragma once

#include <cstdint>
#include <vector>

#include "core/lsh/curve.h"
#include "core/vectors/sketch.h"

namespace nearkin {

// One band: r different bits, chosen at random and independently of the other bands'.
class SketchBand {
 public:
  SketchBand(int r, int band, uint64_t seed);

  uint64_t Key(const VectorSketch& sketch) const {
    uint64_t key = 0;
    for (const uint16_t bit : bits_) key = 2 * key + (sketch.words[bit / 64] >> bit % 64 & 1);
    return key;
  }

 private:
  std::vector<uint16_t> bits_;
};

// The chance that two vectors with that cosine have the same key in one of the bands at least. It
// is a little below the S-curve, since all bands suffer when a pair's sketches happen to be far.
double SketchBandRecall(Bands bands, double cosine);

// The fewest bands of r bits that miss a pair at `cosine` no more often than `miss`; none if that
// takes more than `most`.
Bands FewestSketchBands(int r, double cosine, double miss, int most);

}  // namespace nearkin
