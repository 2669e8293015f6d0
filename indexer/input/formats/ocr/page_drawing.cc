#include "indexer/input/formats/ocr/page_drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "indexer/input/formats/picture.h"

namespace nearkin {
namespace {

// Pixels of a whole page, whatever size it claims to have: A4 at 110 and at 300 to the inch.
constexpr float kRoughPixels = 1.2e6, kSharpPixels = 8.7e6;
constexpr float kLongestSide = 20'000;

PdfBox AsDrawn(PdfBox box, const PdfPage& page) {
  float width = page.width, height = page.height;
  for (int turn = 0; turn < page.quarter_turns; ++turn) {
    box = {box.top, width - box.right, box.bottom, width - box.left};
    std::swap(width, height);
  }
  return box;
}

absl::StatusOr<std::string> Draw(const Converter& pdf, const PagePart& part, float scale,
                                 const Cancelled& cancelled) {
  const auto pixels = [&](float points) { return fmt::format("{:.0f}", points * scale); };
  const auto [left, top, right, bottom] = part.area;
  const std::string number = std::to_string(part.index + 1);
  // In grey, pdftoppm takes 15 times as long over a photograph with a colour profile.
  NK_ASSIGN_OR_RETURN(
      const Converter::Output drawing,
      pdf.RunForOcr({"pdftoppm", "-cropbox", "-r", fmt::format("{:.3f}", 72 * scale), "-x",
                     pixels(left), "-y", pixels(top), "-W", pixels(right - left), "-H",
                     pixels(bottom - top), "-f", number, "-l", number, Converter::InputPath()},
                    cancelled));
  std::optional<GreyPicture> picture = DecodePnm(drawing.text);
  if (!picture) return BadInput("it cannot be drawn. Ask for the file again.");
  for (const PdfBox& box : part.erased) {
    const float margin = std::min(box.height(), box.width()) / 8;
    picture->Erase((box.left - margin - left) * scale, (box.top - margin - top) * scale,
                   (box.right + margin - left) * scale, (box.bottom + margin - top) * scale);
  }
  return EncodePgm(*picture);
}

}  // namespace

PdfBox WholePage(const PdfPage& page) { return AsDrawn({0, 0, page.width, page.height}, page); }

PictureRequest RequestOfPage(const Converter& pdf, std::string_view digest, const PdfPage& page,
                             PagePart part, PictureKind kind) {
  for (PdfBox& box : part.erased) box = AsDrawn(box, page);
  const float width = std::max(1.0F, page.width), height = std::max(1.0F, page.height);
  return {kind, fmt::format("{} page {}", digest, part.index),
          [&pdf, width, height, part](bool sharp, const Cancelled& cancelled) {
            const float scale = std::sqrt((sharp ? kSharpPixels : kRoughPixels) / width / height);
            return Draw(pdf, part, std::min(scale, kLongestSide / std::max(width, height)),
                        cancelled);
          }};
}

}  // namespace nearkin
