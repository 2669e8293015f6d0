// nearkin-picture look|clean|"crop LEFT TOP RIGHT BOTTOM shares|points" FRAME FILE
//
// Decodes an image, apart from nearkin and within its limits for a child process. Prints a line of
// its frames, width, height, lines of text, marks, and 1 for a scene; with "clean", then a PGM for
// OCR, and with "crop", one without so much of its sides. If it cannot, it exits with 1, and prints
// the cause and the remedy.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "companions/picture/cleaning.h"
#include "companions/picture/common.h"
#include "companions/picture/decoding.h"
#include "core/platform/machine.h"

namespace nearkin {
namespace {

Image Cropped(const Decoded& decoded, const Crop& crop) {
  const int width = decoded.grey.width(), height = decoded.grey.height();
  const float across = crop.in_points ? decoded.across / 72 : width;
  const float down = crop.in_points ? decoded.down / 72 : height;
  const auto within = [](float pixels, int most) {
    return pixels > 0 ? static_cast<int>(std::min<float>(pixels, most)) : 0;
  };
  const int x = within(crop.left * across, width - 1), y = within(crop.top * down, height - 1);
  BOX* box = boxCreate(x, y, width - x - within(crop.right * across, width - x - 1),
                       height - y - within(crop.bottom * down, height - y - 1));
  Image cropped = pixClipRectangle(decoded.grey, box, nullptr);
  boxDestroy(&box);
  return cropped;
}

std::string Describe(const std::string& task, int frame, std::string_view bytes) {
  constexpr int kPixelsToLook = 1000, kPixelsToRead = 3000;
  const bool clean = task == "clean";
  Decoded decoded = DecodeImage(bytes, frame, task == "look" ? kPixelsToLook : kPixelsToRead);
  if (Crop crop; std::sscanf(task.c_str(), "crop %f %f %f %f", &crop.left, &crop.top, &crop.right,
                             &crop.bottom) == 4) {
    crop.in_points = task.ends_with("points");
    const Image part = Cropped(decoded, crop);
    return fmt::format("1 {} {} 0 0 0\n{}", part.width(), part.height(), EncodePgm(PixelsOf(part)));
  }
  const Survey survey = SurveyImage(decoded.grey, /*count_marks=*/clean);
  std::string out =
      fmt::format("{} {} {} {} {} {:d}\n", decoded.frames, decoded.grey.width(),
                  decoded.grey.height(), survey.lines.count, survey.marks, survey.scene);
  if (clean) out += EncodePgm(PixelsOf(CleanImage(std::move(decoded.grey), survey)));
  return out;
}

}  // namespace
}  // namespace nearkin

int main(int count, char** words) {
  if (count != 4) return 2;
  nearkin::KeepFreedMemory();  // Each step makes a new image.
  setMsgSeverity(L_SEVERITY_NONE);
  return nearkin::Print(words[3], [&](std::string_view bytes) {
    return nearkin::Describe(words[1], std::atoi(words[2]), bytes);
  });
}
