// A row of pixels through a line of text crosses many strokes, and one between two lines crosses
// next to none. So a paragraph is bands of busy rows at even steps. They are looked for in narrow
// strips, across which the lines of a tilted photograph are still level.
#include "indexer/input/formats/picture.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "indexer/input/formats/quantile.h"

namespace nearkin {
namespace {

constexpr size_t kStrips = 10;
// A legend, or the labels beside an axis, are narrower than this many strips.
constexpr size_t kStripsOfParagraph = 4;
constexpr uint32_t kLeastLines = 3;
constexpr int kLeastContrast = 40;  // Of 255, between ink and paper.

// Of `count` pixels: how often they turn darker, having turned lighter in between.
int CountStrokes(const char* pixel, size_t count) {
  int strokes = 0;
  bool dark = false;
  int extreme = static_cast<uint8_t>(*pixel);
  for (size_t i = 1; i < count; ++i) {
    const int value = static_cast<uint8_t>(pixel[i]);
    extreme = dark ? std::min(extreme, value) : std::max(extreme, value);
    if (std::abs(value - extreme) < kLeastContrast) continue;
    dark = !dark;
    strokes += dark;
    extreme = value;
  }
  return strokes;
}

struct Band {
  int middle;
  int height;
};

// The bands of one strip that are as dense as letters of their height, with a clear row above.
std::vector<Band> FindBands(const std::vector<int>& strokes, size_t width) {
  constexpr int kLeastStrokes = 3, kLeastHeight = 3;
  // Strokes in a square of the band's height: about 1.5 in Latin letters and 3 in Chinese.
  constexpr double kLeastDensity = 0.6, kMostDensity = 6;
  std::vector<int> busy;
  std::ranges::copy_if(strokes, std::back_inserter(busy), [](int n) { return n >= kLeastStrokes; });
  if (busy.empty()) return {};
  const int usual = Quantile(busy, 0.75);
  const int bar = std::max(kLeastStrokes, usual * 2 / 5);

  std::vector<Band> bands;
  int clearest = 0;
  for (int row = 0; row < std::ssize(strokes);) {
    if (strokes[row] < bar) {
      clearest = std::min(clearest, strokes[row++]);
      continue;
    }
    const int top = row;
    double sum = 0;
    while (row < std::ssize(strokes) && strokes[row] >= bar) sum += strokes[row++];
    if (row - top < kLeastHeight) continue;
    const double density = sum / width;
    if (6 * clearest <= usual && density >= kLeastDensity && density <= kMostDensity) {
      bands.push_back({(top + row) / 2, row - top});
    }
    clearest = bar;
  }
  return bands;
}

// Gives the heights of those that make paragraphs.
std::vector<int> EvenlySpaced(const std::vector<Band>& bands) {
  constexpr int kMostStep = 7;  // In heights of a small letter; double spacing is about 5.
  std::vector<int> heights(bands.size());
  for (size_t i = 2; i < bands.size(); ++i) {
    const int first = bands[i - 1].middle - bands[i - 2].middle;
    const int second = bands[i].middle - bands[i - 1].middle;
    const auto [low, high] =
        std::minmax({bands[i - 2].height, bands[i - 1].height, bands[i].height});
    if (4 * std::abs(first - second) <= first && first <= kMostStep * high && high <= 2 * low) {
      for (size_t line = i + 1 - kLeastLines; line <= i; ++line) heights[line] = bands[line].height;
    }
  }
  std::erase(heights, 0);
  return heights;
}

std::vector<Band> BandsOfStrip(const GreyPicture& picture, size_t strip) {
  const size_t width = picture.width / kStrips;
  if (width == 0) return {};
  std::vector<int> strokes(picture.height);
  for (size_t row = 0; row < picture.height; ++row) {
    strokes[row] = CountStrokes(&picture.pixels[row * picture.width + strip * width], width);
  }
  return FindBands(strokes, width);
}

}  // namespace

std::vector<size_t> FindLoneLines(const GreyPicture& picture, float height) {
  constexpr size_t kLeastStrips = 3;  // Some five words of a page.
  constexpr float kLowest = 0.3, kHighest = 1.3;
  std::vector<size_t> bands, middles;
  for (size_t strip = 0; strip < kStrips; ++strip) {
    for (const Band& band : BandsOfStrip(picture, strip)) {
      const float size = band.height / height;
      if (size >= kLowest && size <= kHighest) bands.push_back(band.middle);
    }
  }
  std::ranges::sort(bands);
  for (size_t i = 0; i + kLeastStrips <= bands.size(); ++i) {
    if (bands[i + kLeastStrips - 1] - bands[i] < kLowest * height) middles.push_back(bands[i]);
  }
  return middles;
}

// Writing has several strokes side by side, for some rows on end. A rule has one.
bool HasStrokes(const GreyPicture& picture, float height) {
  constexpr float kLeastHeight = 20;
  const auto step = static_cast<size_t>(std::clamp<float>(height, kLeastHeight, 1e4));
  for (size_t left = 0; left + 2 * step <= picture.width; left += step) {
    for (size_t y = 0, rows = 0; y < picture.height; ++y) {
      rows = CountStrokes(&picture.pixels[y * picture.width + left], 2 * step) >= 2 ? rows + 1 : 0;
      if (4 * rows >= step) return true;
    }
  }
  return false;
}

TextLines FindTextLines(const GreyPicture& picture) {
  // Any paragraph crosses one of two strips, and most pictures have none.
  const auto is_clear = [&](size_t strip) {
    return EvenlySpaced(BandsOfStrip(picture, strip)).empty();
  };
  static_assert(kStrips < 3 * kStripsOfParagraph);
  if (is_clear(kStripsOfParagraph - 1) && is_clear(2 * kStripsOfParagraph - 1)) return {};
  std::array<uint32_t, kStrips> lines;
  std::vector<int> heights;
  for (size_t strip = 0; strip < kStrips; ++strip) {
    const std::vector<int> found = EvenlySpaced(BandsOfStrip(picture, strip));
    lines[strip] = found.size();
    heights.insert(heights.end(), found.begin(), found.end());
  }
  uint32_t most = 0;
  for (auto first = lines.begin(); first + kStripsOfParagraph <= lines.end(); ++first) {
    most = std::max(most, *std::min_element(first, first + kStripsOfParagraph));
  }
  if (most == 0) return {};
  return {most, static_cast<float>(Quantile(heights, 0.5))};
}

}  // namespace nearkin
