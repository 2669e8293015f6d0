#include "companions/picture/cleaning.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <string_view>
#include <utility>

namespace nearkin {
namespace {

constexpr int kInkBelow = 170;  // Under even light.

// Its rows with their padding. Leptonica orders each four pixels as a big-endian number.
std::span<uint8_t> BytesOf(const Image& image) {
  if (!image) return {};
  return {reinterpret_cast<uint8_t*>(pixGetData(image)),
          size_t{4} * pixGetWpl(image) * image.height()};
}

Image Scale(const Image& image, float factor) {
  if (factor > 1) return pixScaleGrayLI(image, factor, factor);
  return pixScaleGeneral(image, factor, factor, 0, 0);
}

// Where there is contrast, most pixels are background, so the mean lies on its side.
bool IsLightOnDark(const GreyPicture& picture) {
  constexpr size_t kTile = 32;
  constexpr int kLeastContrast = 60;
  int votes = 0;
  for (size_t top = 0; top < picture.height; top += kTile) {
    for (size_t left = 0; left + kTile <= picture.width; left += kTile) {
      uint8_t least = 255, most = 0;
      int sum = 0, count = 0;
      for (size_t y = top; y < std::min(top + kTile, picture.height); ++y, count += kTile) {
        for (const uint8_t value :
             std::string_view(&picture.pixels[y * picture.width + left], kTile)) {
          least = std::min(least, value);
          most = std::max(most, value);
          sum += value;
        }
      }
      if (most - least >= kLeastContrast) votes += 2 * sum < (least + most) * count ? 1 : -1;
    }
  }
  return votes > 0;
}

// Divides each pixel by the paper around it, which is what is left once dark strokes are closed
// over. Shadows vanish, and so does the table that the page lies on.
Image EvenLight(const Image& image) {
  constexpr int kReduction = 4, kWidestStroke = 7;  // The latter in reduced pixels.
  constexpr int kDarkestPaper = 40;
  Image paper = pixScaleAreaMap(image, 1.0F / kReduction, 1.0F / kReduction);
  paper = pixCloseGray(paper, kWidestStroke, kWidestStroke);
  paper = pixScaleGrayLI(paper, kReduction, kReduction);
  paper = pixResizeToMatch(paper, image, 0, 0);
  Image even = pixCopy(nullptr, image);
  const std::span<uint8_t> lights = BytesOf(paper), pixels = BytesOf(even);
  if (lights.size() != pixels.size()) return even;
  std::array<uint32_t, 256> gains;  // In 256ths.
  for (int light = 0; light < 256; ++light)
    gains[light] = 255 * 256 / std::max(light, kDarkestPaper);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const uint32_t ink = std::max(0, lights[i] - pixels[i]);
    pixels[i] = 255 - ink * gains[lights[i]] / 256;
  }
  return even;
}

float FindSkew(const Image& ink) {
  constexpr float kMostDegrees = 20, kLeastDegrees = 0.2, kLeastConfidence = 3;
  float degrees = 0, confidence = 0;
  pixFindSkewSweepAndSearch(ink, &degrees, &confidence, 4, 2, kMostDegrees, 1, 0.05);
  if (confidence < kLeastConfidence || std::abs(degrees) < kLeastDegrees) return 0;
  return degrees * std::numbers::pi_v<float> / 180;
}

Image Level(const Image& image, bool sideways, float skew) {
  const Image turned = pixRotateOrth(image, sideways ? 1 : 0);
  return pixRotate(turned, skew, L_ROTATE_AREA_MAP, L_BRING_IN_WHITE, turned.width(),
                   turned.height());
}

bool IsMostlyPaper(const Image& even) {
  constexpr int kPaperFrom = 230;
  constexpr float kMostUnlikePaper = 0.25;
  float unlike_paper = 0;
  pixForegroundFraction(Image(pixThresholdToBinary(even, kPaperFrom)), &unlike_paper);
  return unlike_paper <= kMostUnlikePaper;
}

uint32_t CountMarks(const Image& ink) {
  constexpr int kLeastSide = 6;
  BOXA* boxes = pixConnCompBB(ink, 8);
  uint32_t marks = 0;
  for (int i = 0, width = 0, height = 0; i < boxaGetCount(boxes); ++i) {
    boxaGetBoxGeometry(boxes, i, nullptr, nullptr, &width, &height);
    marks += std::max(width, height) >= kLeastSide;
  }
  boxaDestroy(&boxes);
  return marks;
}

}  // namespace

GreyPicture PixelsOf(const Image& image) {
  const Image in_order = pixEndianByteSwapNew(image);
  const std::span<uint8_t> bytes = BytesOf(in_order);
  GreyPicture picture = {static_cast<size_t>(in_order.width()),
                         static_cast<size_t>(in_order.height())};
  picture.pixels.reserve(bytes.size());
  for (size_t y = 0; y < picture.height; ++y) {
    picture.pixels.append(reinterpret_cast<char*>(&bytes[bytes.size() / picture.height * y]),
                          picture.width);
  }
  return picture;
}

Survey SurveyImage(const Image& image, bool count_marks) {
  constexpr float kEnoughPixels = 3e6;
  const float factor = std::min(1.0F, std::sqrt(kEnoughPixels / image.width() / image.height()));
  const Image small = Scale(image, factor);
  const GreyPicture pixels = PixelsOf(small);
  Survey survey = {.light_on_dark = IsLightOnDark(pixels)};
  if (survey.light_on_dark) pixInvert(small, small);
  const Image even = EvenLight(small);
  const Image ink = pixThresholdToBinary(even, kInkBelow);
  if (count_marks && IsMostlyPaper(even)) survey.marks = CountMarks(ink);
  for (const bool sideways : {false, true}) {
    const float skew = FindSkew(Image(pixRotateOrth(ink, sideways ? 1 : 0)));
    const TextLines lines = sideways || skew != 0
                                ? FindTextLines(PixelsOf(Level(small, sideways, skew)))
                                : FindTextLines(pixels);
    if (sideways && lines.count == 0) break;
    survey.sideways = sideways;
    survey.skew = skew;
    survey.lines = {lines.count, lines.height / factor};
    if (lines.count > 0) break;
  }
  survey.scene = survey.lines.count == 0 && IsScene(pixels);
  return survey;
}

Image CleanImage(Image image, const Survey& survey) {
  // The height of small letters in pixels. Tesseract finds lines best between these.
  constexpr float kLeastHeight = 18, kMostHeight = 30;
  constexpr float kMostPixels = 16e6, kMostGrowth = 4, kSmallImage = 1500;
  constexpr int kMargin = 16;
  const float height = survey.lines.height;
  float factor = std::max(image.width(), image.height()) < kSmallImage ? 2 : 1;
  if (height > 0) factor = std::clamp(height, kLeastHeight, kMostHeight) / height;
  factor = std::min({factor, kMostGrowth, std::sqrt(kMostPixels / image.width() / image.height())});
  image = Scale(image, factor);
  if (survey.light_on_dark) pixInvert(image, image);
  return pixAddBorder(Level(EvenLight(image), survey.sideways, survey.skew), kMargin, 255);
}

}  // namespace nearkin
