// Sketches dense vectors. Frozen: indexes store the sketches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/status.h"
#include "core/vectors/sketch.h"

namespace nearkin {

// The planes are Gaussian and independent. They and the vectors are rounded to 16 bits, so that the
// sums are exact and every processor finds the same sides. Thread-safe.
class Hyperplanes {
 public:
  // Up to here, rounding turns a vector by no more than DifferenceProbability() allows.
  static constexpr uint32_t kMostDimensions = 16384;

  // Fails if vectors of that length are past the limit.
  static absl::Status Check(size_t dimensions);

  Hyperplanes(uint32_t dimensions, uint64_t seed);

  uint32_t dimensions() const { return dimensions_; }

 private:
  friend class VectorSketcher;

  uint32_t dimensions_;
  size_t pairs_;  // Of dimensions.
  Buffer<int16_t> planes_;
};

// Sketches several vectors at once, which takes a third of the time of one after another. One for
// each thread. The planes must outlive it.
class VectorSketcher {
 public:
  explicit VectorSketcher(const Hyperplanes& planes) : planes_(planes) {}

  // `vector` has the planes' dimensions, is finite, and is not all zero.
  void Add(std::span<const float> vector);
  // The sketches of the vectors added since the last call. They last until the next.
  std::span<const VectorSketch> Finish();

 private:
  void SketchWaiting();

  const Hyperplanes& planes_;
  Buffer<int16_t> waiting_;
  std::vector<VectorSketch> sketches_, finished_;
};

}  // namespace nearkin
