#include "core/vectors/sketch_table.h"

#include <algorithm>

namespace nearkin {
namespace {

size_t FirstWordOf(size_t place) {
  return place / kTileSketches * kTileWords + place % kTileSketches;
}

}  // namespace

VectorSketch SketchInTiles(const uint64_t* tiles, size_t place) {
  VectorSketch sketch;
  for (size_t i = 0; i < VectorSketch::kWords; ++i)
    sketch.words[i] = tiles[FirstWordOf(place) + i * kTileSketches];
  return sketch;
}

void SketchTable::Add(const VectorSketch& sketch) {
  if (size_ % kTileSketches == 0) {
    tiles_.resize(tiles_.size() + kTileWords);
    std::fill_n(tiles_.end() - kTileWords, kTileWords, 0);
  }
  uint64_t* const column = &tiles_[FirstWordOf(size_++)];
#pragma GCC unroll 16
  for (size_t i = 0; i < VectorSketch::kWords; ++i) column[i * kTileSketches] = sketch.words[i];
}

void SketchTable::Clear() {
  tiles_.clear();
  size_ = 0;
}

std::span<const uint32_t> SketchTable::Find(const VectorSketch& query, const SketchFilter& filter,
                                            uint32_t begin, uint32_t end,
                                            Buffer<uint32_t>& scratch) const {
  end = std::min(end, size_);
  if (begin >= end) return {};
  if (scratch.size() < end - begin) scratch.resize(2 * size_t{end - begin});
  return {scratch.data(), FindInTiles(tiles_.data(), begin, end, query, filter, scratch.data())};
}

}  // namespace nearkin
