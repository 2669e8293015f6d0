#include "core/sketch/projection.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/hash.h"

namespace nearkin {
namespace {

// One hash gives sixteen bits to each of this many parts: a sign and a place.
constexpr size_t kPartsPerHash = 4;

size_t Ceiling(double number) { return static_cast<size_t>(std::ceil(number)); }

}  // namespace

Projection::Projection(uint64_t points, double epsilon, uint64_t seed) : salt_(Mix(seed + 1)) {
  const double log_points = std::log(static_cast<double>(std::max<uint64_t>(points, 16)));
  const double dimensions = 4 * log_points / (epsilon * epsilon * (0.5 - epsilon / 3));
  parts_ = kPartsPerHash * Ceiling(log_points / epsilon / kPartsPerHash);
  part_size_ = Ceiling(dimensions / static_cast<double>(parts_));
}

void Projection::Project(std::span<const uint64_t> coordinates, std::span<const float> values,
                         std::span<float> out) const {
  std::fill_n(out.begin(), dimensions(), 0.0F);
  const float scale = 1 / std::sqrt(static_cast<float>(parts_));
  const size_t part_size = part_size_;
  for (size_t i = 0; i < coordinates.size(); ++i) {
    const std::array<float, 2> signed_values = {values[i] * scale, -values[i] * scale};
    Random random(coordinates[i] + salt_);
    for (float* part = out.data(); part < out.data() + dimensions();) {
      uint64_t bits = random.Next();
#pragma GCC unroll 4
      for (size_t j = 0; j < kPartsPerHash; ++j, bits >>= 16, part += part_size) {
        part[((bits & 0xFFFF) * part_size) >> 16] += signed_values[bits & 1];
      }
    }
  }
}

}  // namespace nearkin
