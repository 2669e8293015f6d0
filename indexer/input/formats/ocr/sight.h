// What was found in one picture.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/pdf/page.h"

namespace nearkin {

struct Sight {
  // Its words laid out as a page whose longer side is so many points.
  PdfPage AsPage(float longer_side) const;

  // `doubt`, if it fills a page. Such a picture must be blank, or yield running text.
  std::string_view DoubtAsPage() const;

  uint32_t frames = 1;          // Of the file that it is in.
  uint32_t lines_of_text = 0;   // In paragraphs, whether or not OCR read them.
  float width = 0, height = 0;  // In pixels, as are the words' boxes; 0 if it was not decoded.
  std::vector<PdfWord> words;   // Those that OCR is sure enough of.
  bool running_text = false;    // Whether they are more than labels.
  bool unread_ink = false;      // It has much besides them: a drawing, or handwriting.
  bool unread_strokes = false;  // It has any, if only a signature or a ticked box.
  bool scene = false;           // See IsScene().
  bool damaged = false;
  // Why the words are not all of its text, and the remedy. Empty if they are.
  std::string doubt;
};

// Adds their words as pages, without running heads.
void WriteSights(std::span<const Sight> sights, TextBuilder& out);

std::string EncodeSight(const Sight& sight);
std::optional<Sight> DecodeSight(std::string_view bytes);

}  // namespace nearkin
