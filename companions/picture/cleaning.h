// Makes a photograph or a scan of a page into what OCR reads best. Images are 8-bit grey.
#pragma once

#include "companions/picture/image.h"
#include "indexer/input/formats/picture.h"

namespace nearkin {

// How an image lies, and what it shows once it is level.
struct Survey {
  bool sideways = false;
  float skew = 0;  // The clockwise turn that levels it, in radians, after any quarter turn.
  bool light_on_dark = false;
  TextLines lines;     // The height is in the image's own pixels.
  uint32_t marks = 0;  // Of a letter's size, if most of it is paper.
  bool scene = false;
};

Survey SurveyImage(const Image& image, bool count_marks);

// Dark on white under even light, with level lines of the usual height. It may be upside down.
Image CleanImage(Image image, const Survey& survey);

GreyPicture PixelsOf(const Image& image);

}  // namespace nearkin
