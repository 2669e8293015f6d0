// Looks at one picture and reads it, in as many attempts as it takes to find its language and
// which way is up.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/formats/converter.h"
#include "indexer/input/formats/ocr/sight.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

enum class PictureKind : uint8_t {
  kPage,          // It stands for a page, so whatever it says is kept.
  kIllustration,  // It stands among text. Only prose is taken from it.
};

struct OcrLanguages {
  std::vector<std::string> installed;  // Empty if OCR is off, or Tesseract is not installed.
  std::vector<std::string> chosen;     // Empty to use whichever installed one a picture is in.
};

// `file` is an image. Gives no words.
absl::StatusOr<Sight> LookAtPicture(std::string_view file, uint32_t frame,
                                    const Cancelled& cancelled);

// Gives the part that is left as an image file, or `file` itself if that cannot be decoded.
absl::StatusOr<std::string> CropPicture(std::string_view file, Crop crop,
                                        const Cancelled& cancelled);

absl::StatusOr<Sight> ReadPicture(std::string_view file, uint32_t frame, PictureKind kind,
                                  const OcrLanguages& languages, const Cancelled& cancelled);

}  // namespace nearkin
