// A document's embedding, ready for exact comparison.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

// Some models give unrelated texts a cosine of 0.8, and different texts on one subject 0.95.
inline constexpr double kDefaultVectorThreshold = 0.99;

class DenseVector {
 public:
  // From little-endian floats, at any alignment. Reuses this vector's memory.
  void Assign(std::string_view bytes);
  // Fails unless it has so many numbers, which are finite and not all zero. Cosine() needs that.
  absl::Status Check(size_t dimensions) const;

  std::span<const float> values() const { return values_; }
  bool empty() const { return values_.empty(); }
  size_t bytes() const { return values_.capacity() * sizeof(float); }

  // To 12 decimals, so that a vector and its multiple give 1, and (3, 4) and (4, 3) give 0.96. The
  // same on every processor. `other` is as long.
  double Cosine(const DenseVector& other) const;

 private:
  std::vector<float> values_;
  double length_ = 0;
};

}  // namespace nearkin
