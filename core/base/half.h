// IEEE 754 binary16, in which models and embeddings are often stored.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace nearkin {

// An infinity becomes NaN.
inline float FromFloat16(uint32_t half) {
  if ((half & 0x7C00) == 0x7C00) return std::numeric_limits<float>::quiet_NaN();
  // The product mends the exponent's bias, of subnormal numbers too.
  return std::bit_cast<float>((half & 0x8000) << 16 | (half & 0x7FFF) << 13) * 0x1p112F;
}

}  // namespace nearkin
