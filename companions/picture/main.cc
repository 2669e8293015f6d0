// nearkin-picture look|clean FRAME FILE
//
// Decodes an image, apart from nearkin and within its limits for a child process. Prints a line of
// its frames, width, height, lines of text and marks; with "clean", then a PGM for OCR. If it
// cannot, it exits with 1, and prints the cause and the remedy.
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include "companions/picture/cleaning.h"
#include "companions/picture/common.h"
#include "companions/picture/decoding.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

absl::StatusOr<std::string> Describe(bool clean, int frame, const std::string& path) {
  constexpr int kPixelsToLook = 1000, kPixelsToRead = 3000;
  NK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  NK_ASSIGN_OR_RETURN(Decoded decoded,
                      DecodeImage(bytes, frame, clean ? kPixelsToRead : kPixelsToLook));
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
  return nearkin::Print(
      nearkin::Describe(std::string_view(words[1]) == "clean", std::atoi(words[2]), words[3]));
}
