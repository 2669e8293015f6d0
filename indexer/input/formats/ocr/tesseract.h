// Runs the program `tesseract`, and parses what it prints.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

struct OcrWord {
  PdfBox box;  // In pixels.
  std::string text;
  float confidence = 0;  // From 0 to 100.
  bool joined = false;   // No space stands before it: Tesseract cuts Chinese or Korean finer.
};

struct OcrLine {
  PdfBox box;
  uint32_t paragraph = 0;
  std::vector<OcrWord> words;  // In reading order; never empty.
};

// None if Tesseract is not installed.
std::vector<std::string> InstalledLanguages();

// With `one_block`, it looks for no columns or illustrations, and so passes over nothing.
absl::StatusOr<std::vector<OcrLine>> RecognizeLines(const GreyPicture& picture,
                                                    std::span<const std::string> languages,
                                                    bool one_block, const Cancelled& cancelled);

struct Orientation {
  int quarter_turns = 0;  // Clockwise, to set it upright.
  std::string script;     // Empty if Tesseract cannot tell either.
};
absl::StatusOr<Orientation> FindOrientation(const GreyPicture& picture, const Cancelled& cancelled);

// `output` is the table of words followed by the plain text, which alone has the true spaces.
std::vector<OcrLine> ParseOcrLines(std::string_view output);

}  // namespace nearkin
