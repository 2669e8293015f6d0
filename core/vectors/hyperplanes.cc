#include "core/vectors/hyperplanes.h"

#include <array>
#include <cmath>

#include "core/sketch/gaussian.h"
#include "core/vectors/kernels.h"

namespace nearkin {

absl::Status Hyperplanes::Check(size_t dimensions) {
  if (dimensions <= kMostDimensions) return absl::OkStatus();
  return OverLimit("the vectors have {} numbers each, and the limit is {}. Give shorter ones.",
                   dimensions, kMostDimensions);
}

Hyperplanes::Hyperplanes(uint32_t dimensions, uint64_t seed)
    : dimensions_(dimensions),
      pairs_((dimensions + 1) / 2),
      planes_(2 * pairs_ * VectorSketch::kBits) {
  // Drawing from a table is ten times as fast as making each, and one query waits for all of them.
  std::array<int16_t, 1 << 13> table;
  Random random(seed);
  for (size_t i = 0; i < table.size(); i += 2) {
    table[i] = Gaussian(random);
    table[i + 1] = static_cast<int16_t>(-table[i]);
  }
  for (size_t at = 0; at < planes_.size(); at += 4) {
    const uint64_t bits = random.Next();
    for (size_t i = 0; i < 4; ++i) planes_[at + i] = table[(bits >> 16 * i) % table.size()];
  }
}

void VectorSketcher::Add(std::span<const float> vector) {
  constexpr double kLength = 32767;
  // More would leave the cache before each group of planes had met them.
  constexpr size_t kMostWaiting = 32;
  const size_t row = 2 * planes_.pairs_;
  waiting_.resize(waiting_.size() + row);
  waiting_.back() = 0;  // It fills the last pair if the dimensions are odd.
  RoundScaled(vector, kLength / std::sqrt(Dot(vector, vector)), &waiting_[waiting_.size() - row]);
  if (waiting_.size() == kMostWaiting * row) SketchWaiting();
}

void VectorSketcher::SketchWaiting() {
  const size_t count = waiting_.size() / (2 * planes_.pairs_);
  sketches_.resize(sketches_.size() + count);
  FindSides(planes_.planes_.data(), planes_.pairs_, waiting_.data(),
            std::span(sketches_).last(count));
  waiting_.clear();
}

std::span<const VectorSketch> VectorSketcher::Finish() {
  SketchWaiting();
  finished_.swap(sketches_);
  sketches_.clear();
  return finished_;
}

}  // namespace nearkin
