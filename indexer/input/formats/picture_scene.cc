// Writing is thin strokes on an even ground, for the length of a line. A scene has such strokes
// only here and there, and has parts with no even ground at all. Both are told in square tiles.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "indexer/input/formats/picture.h"

namespace nearkin {
namespace {

constexpr size_t kTilesAlong = 55;  // The longer side. A tile is about as high as handwriting.
constexpr int kEven = 12;           // Of 255: the most by which one ground differs.

struct Tile {
  int ground = 0;
  bool busy = false;  // It has no even ground.
  bool written = false;
};

Tile TileAt(const GreyPicture& picture, size_t left, size_t top, size_t side) {
  constexpr size_t kSamples = 16;  // Along each side.
  constexpr int kLeastContrast = 35;
  constexpr double kLeastGround = 0.55, kLeastInk = 0.02;
  std::array<uint8_t, kSamples * kSamples> pixels;
  std::array<uint16_t, 256> counts = {};
  for (size_t i = 0; i < pixels.size(); ++i) {
    const size_t x = left + i % kSamples * side / kSamples,
                 y = top + i / kSamples * side / kSamples;
    ++counts[pixels[i] = picture.pixels[y * picture.width + x]];
  }
  int median = 0;
  for (size_t darker = 0; 2 * (darker += counts[median]) < pixels.size();) ++median;
  size_t ground = 0, ink = 0;
  for (const uint8_t pixel : pixels) {
    ground += std::abs(pixel - median) <= kEven;
    ink += std::abs(pixel - median) > kLeastContrast;
  }
  const bool busy = ground <= kLeastGround * pixels.size();
  return {median, busy, !busy && ink > kLeastInk * pixels.size()};
}

// Of `count` tiles, `step` apart: those in long runs that are written on one ground.
size_t CountInRuns(const Tile* first, size_t count, size_t step) {
  constexpr size_t kLeastRun = 6;
  size_t in_runs = 0;
  for (size_t i = 0, run = 0; i < count; ++i) {
    const Tile& tile = first[i * step];
    const bool goes_on = run > 0 && std::abs(tile.ground - first[(i - 1) * step].ground) <= kEven;
    run = !tile.written ? 0 : goes_on ? run + 1 : 1;
    in_runs += run == kLeastRun ? kLeastRun : run > kLeastRun;
  }
  return in_runs;
}

}  // namespace

bool IsScene(const GreyPicture& picture) {
  // Shares of the tiles. One line across a page takes 0.01.
  constexpr double kLeastBusy = 0.04, kMostWritten = 0.02;
  const size_t side = std::max(picture.width, picture.height) / kTilesAlong;
  if (side == 0) return false;
  const size_t across = picture.width / side, down = picture.height / side;
  std::vector<Tile> tiles;
  for (size_t i = 0; i < across * down; ++i) {
    tiles.push_back(TileAt(picture, i % across * side, i / across * side, side));
  }
  if (std::ranges::count_if(tiles, &Tile::busy) <= kLeastBusy * tiles.size()) return false;
  size_t level = 0, upright = 0;  // A page may lie on its side.
  for (size_t y = 0; y < down; ++y) level += CountInRuns(&tiles[y * across], across, 1);
  for (size_t x = 0; x < across; ++x) upright += CountInRuns(&tiles[x], down, across);
  return std::max(level, upright) < kMostWritten * tiles.size();
}

}  // namespace nearkin
