// A picture as grey pixels, and whether it shows text, which is told without reading it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

struct GreyPicture {
  // Paints a box white, as far as it lies in the picture.
  void Erase(float left, float top, float right, float bottom);
  // Clockwise.
  GreyPicture Turned(int quarters) const;

  size_t width = 0, height = 0;
  std::string pixels;  // A byte each, row by row. 255 is white.
};

// What a document cuts off each side of a picture. A negative side cuts nothing.
struct Crop {
  bool cuts() const { return left > 0 || top > 0 || right > 0 || bottom > 0; }
  // Keeps whatever either of the two keeps.
  Crop Least(const Crop& other) const;

  float left = 0, top = 0, right = 0, bottom = 0;
  // They are shares of the picture, or else points at the resolution that its file gives.
  bool in_points = false;
};

// The form in which pdftoppm, nearkin-picture and Tesseract exchange pictures.
std::string EncodePgm(const GreyPicture& picture);
// Also takes the coloured form, PPM.
std::optional<GreyPicture> DecodePnm(std::string_view bytes);

// Whether the file begins as an image that nearkin-picture decodes.
bool BeginsAsImage(std::string_view bytes);

// The level lines in paragraphs of three lines or more. The labels of a chart make no paragraph.
struct TextLines {
  uint32_t count = 0;
  float height = 0;  // Of their small letters, in pixels.
};
TextLines FindTextLines(const GreyPicture& picture);
// Rows through lines that may stand alone, from the top, in type whose lines are `height` high.
std::vector<size_t> FindLoneLines(const GreyPicture& picture, float height);
// Whether it has more than rules and specks, beside type whose lines are `height` high.
bool HasStrokes(const GreyPicture& picture, float height);
// Whether it shows a scene or a painting, and no writing by any hand, even on a part of it.
bool IsScene(const GreyPicture& picture);
// The lines of prose that an EMF drawing writes, as one pasted from Word does. 0 for other files.
uint32_t CountMetafileLines(std::string_view bytes);

}  // namespace nearkin
