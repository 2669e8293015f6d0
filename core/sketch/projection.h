// A Johnson-Lindenstrauss projection of sparse vectors whose coordinates are named by hashes.
#pragma once

#include <cstdint>
#include <span>

namespace nearkin {

// The sparse construction of Kane and Nelson (2014): the output is cut into equal parts, and each
// coordinate goes, with a random sign, to one place in each. The matrix is derived from the hashes
// and never stored.
class Projection {
 public:
  // Sized to keep the squared distances between `points` vectors within 1 ± `epsilon`, by the bound
  // of Dasgupta and Gupta (2003). `epsilon` is in [0.05, 1).
  Projection(uint64_t points, double epsilon, uint64_t seed = 0);

  size_t dimensions() const { return parts_ * part_size_; }

  // Overwrites the first dimensions() values of `out`.
  void Project(std::span<const uint64_t> coordinates, std::span<const float> values,
               std::span<float> out) const;

 private:
  size_t parts_;
  size_t part_size_;
  uint64_t salt_;
};

}  // namespace nearkin
