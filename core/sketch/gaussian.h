// Integer coordinates for random hyperplanes. Frozen: indexes store the sides of those planes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/hash.h"

namespace nearkin {

inline constexpr int kLargestGaussian = 1023;

// The sum of 24 uniform bytes: near enough to Gaussian, and the same on every platform.
inline int16_t Gaussian(Random& random) {
  int sum = 0;
  for (int word = 0; word < 3; ++word) {
    const uint64_t bytes = random.Next();
    for (int shift = 0; shift < 64; shift += 8) sum += static_cast<int>(bytes >> shift & 0xFF);
  }
  return static_cast<int16_t>(
      std::clamp((sum - 24 * 255 / 2) * 3 / 4, -kLargestGaussian, kLargestGaussian));
}

}  // namespace nearkin
