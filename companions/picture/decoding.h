// Decodes what cameras, scanners and screenshots give.
#pragma once

#include <string_view>

#include "companions/picture/image.h"
#include "core/base/status.h"

namespace nearkin {

struct Decoded {
  Image grey;      // Turned as the file says. Paper shows through where it is transparent.
  int frames = 1;  // The pages of a TIFF.
};

// A large JPEG may be reduced, but its longer side to no less than `enough` pixels.
absl::StatusOr<Decoded> DecodeImage(std::string_view bytes, int frame, int enough);

}  // namespace nearkin
