// The vector loops of this folder, dispatched at run time. Every target gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vectors/sketch.h"

namespace nearkin {

// In doubles, and in one order of additions. `b` is as long as `a`.
double Dot(std::span<const float> a, std::span<const float> b);

// Rounds each of `vector` times `scale`, which must fit.
void RoundScaled(std::span<const float> vector, double scale, int16_t* out);

// Planes come in groups. A group has, for each pair of dimensions, each plane's two coordinates.
inline constexpr size_t kGroupPlanes = 32;

// Fills a sketch for each row of `rows`, which has `pairs` pairs of coordinates.
void FindSides(const int16_t* planes, size_t pairs, const int16_t* rows,
               std::span<VectorSketch> sketches);

// A tile is the first word of each of its sketches, then the second of each, and so on.
inline constexpr size_t kTileSketches = 64;
inline constexpr size_t kTileWords = kTileSketches * VectorSketch::kWords;

// Writes the places in [begin, end) of the sketches that pass the filter with `query`, ascending,
// and returns how many there are. `tiles` are whole, and `found` has room for end - begin.
size_t FindInTiles(const uint64_t* tiles, uint32_t begin, uint32_t end, const VectorSketch& query,
                   const SketchFilter& filter, uint32_t* found);

}  // namespace nearkin
