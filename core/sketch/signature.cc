#include "core/sketch/signature.h"

#include "core/lsh/curve.h"

namespace nearkin {

Signature Signature::Of(std::span<const uint32_t> minima) {
  Signature signature{};
  for (int word = 0; word < kHashes / 64; ++word) {
    uint64_t high = 0;
    uint64_t low = 0;
    for (const uint32_t minimum : minima.subspan(64 * word, 64)) {
      // A minimum's own high bits are zero, and its low bits are its shingle's in every lane.
      const uint32_t mixed = minimum * 0x9E3779B1;
      high = high << 1 | mixed >> 31;
      low = low << 1 | (mixed >> 30 & 1);
    }
    signature.high[word] = high;
    signature.low[word] = low;
  }
  return signature;
}

SignatureFilter::SignatureFilter(double miss) {
  for (int step = 0; step <= kSteps; ++step) {
    const double agreement = (1 + 3.0 * step / kSteps) / 4;
    least_agreements_[step] = static_cast<int>(SureSuccesses(Signature::kHashes, agreement, miss));
  }
}

}  // namespace nearkin
