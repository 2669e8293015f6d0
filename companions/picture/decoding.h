// Decodes what cameras, scanners and screenshots give.
#pragma once

#include <string_view>

#include "companions/picture/image.h"

namespace nearkin {

struct Decoded {
  Image grey;      // Turned as the file says. Paper shows through where it is transparent.
  int frames = 1;  // The pages of a TIFF.
  float across = 0, down = 0;  // Its pixels to the inch.
};

// A large JPEG may be reduced, but its longer side to no less than `enough` pixels. It throws
// as common.h says.
Decoded DecodeImage(std::string_view bytes, int frame, int enough);

}  // namespace nearkin
