// nearkin-picture look|clean|"crop LEFT TOP RIGHT BOTTOM" FRAME FILE
//
// Decodes an image, apart from nearkin and within its limits for a child process. Prints a line of
// its frames, width, height, lines of text and marks; with "clean", then a PGM for OCR, and with
// "crop", one without those shares of its sides. If it cannot, it exits with 1, and prints the
// cause and the remedy.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "companions/picture/cleaning.h"
#include "companions/picture/common.h"
#include "companions/picture/decoding.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

Image Cropped(const Image& image, const Crop& crop) {
  const auto pixels = [](float share, int all) {
    return std::clamp(static_cast<int>(share * all), 0, all - 1);
  };
  const int width = image.width(), height = image.height();
  BOX box = {pixels(crop.left, width), pixels(crop.top, height),
             pixels(1 - crop.left - crop.right, width) + 1,
             pixels(1 - crop.top - crop.bottom, height) + 1};
  return pixClipRectangle(image, &box, nullptr);
}

absl::StatusOr<std::string> Describe(const std::string& task, int frame, const std::string& path) {
  constexpr int kPixelsToLook = 1000, kPixelsToRead = 3000;
  const bool clean = task == "clean";
  NK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  NK_ASSIGN_OR_RETURN(Decoded decoded,
                      DecodeImage(bytes, frame, task == "look" ? kPixelsToLook : kPixelsToRead));
  if (Crop crop; std::sscanf(task.c_str(), "crop %f %f %f %f", &crop.left, &crop.top, &crop.right,
                             &crop.bottom) == 4) {
    const Image part = Cropped(decoded.grey, crop);
    return fmt::format("1 {} {} 0 0\n{}", part.width(), part.height(), EncodePgm(PixelsOf(part)));
  }
  const Survey survey = SurveyImage(decoded.grey, /*count_marks=*/clean);
  std::string out = fmt::format("{} {} {} {} {}\n", decoded.frames, decoded.grey.width(),
                                decoded.grey.height(), survey.lines.count, survey.marks);
  if (clean) out += EncodePgm(PixelsOf(CleanImage(std::move(decoded.grey), survey)));
  return out;
}

}  // namespace
}  // namespace nearkin

int main(int count, char** words) {
  if (count != 4) return 2;
  setMsgSeverity(L_SEVERITY_NONE);
  return nearkin::Print(nearkin::Describe(words[1], std::atoi(words[2]), words[3]));
}
