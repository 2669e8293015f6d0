// Sketches laid out so that a query is compared with eight of them at a time.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/buffer.h"
#include "core/vectors/kernels.h"

namespace nearkin {

// The sketch at that place in whole tiles; see kernels.h.
VectorSketch SketchInTiles(const uint64_t* tiles, size_t place);

// Const calls are thread-safe.
class SketchTable {
 public:
  uint32_t size() const { return size_; }
  // Whole tiles, with zeros after the last sketch.
  std::span<const uint64_t> tiles() const { return tiles_; }

  void Add(const VectorSketch& sketch);
  void Clear();

  // The places in [begin, end) of the sketches that pass the filter with `query`, ascending. They
  // lie in `scratch`.
  std::span<const uint32_t> Find(const VectorSketch& query, const SketchFilter& filter,
                                 uint32_t begin, uint32_t end, Buffer<uint32_t>& scratch) const;

 private:
  Buffer<uint64_t> tiles_;
  uint32_t size_ = 0;
};

}  // namespace nearkin
