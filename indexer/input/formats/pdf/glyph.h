// What a page is made of before it has words and lines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "indexer/input/formats/look.h"

namespace nearkin {

// In points from the top left corner.
struct PdfBox {
  float left = 0, top = 0, right = 0, bottom = 0;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  bool Holds(float x, float y) const { return x >= left && x <= right && y >= top && y <= bottom; }
  PdfBox Within(const PdfBox& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  PdfBox Around(const PdfBox& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

inline constexpr std::u32string_view kUnknownLetter = U"\uFFFD";

// One shape that stands for a letter, or for several, as a ligature or an Indic syllable does.
struct PdfGlyph {
  std::u32string_view text;  // In the order in which it is read. Empty for an ornament.
  float x = 0, y = 0;        // Where it begins, on its baseline.
  float width = 0;           // Without any letter spacing.
  float size = 0;            // Of its font, in points.
  int16_t angle = 0;         // Of its baseline, in degrees clockwise, from 0 to 359.
  Visibility visibility = Visibility::kSeen;
  bool faint : 1 = false;       // Pale or translucent, as a watermark is.
  bool alone : 1 = false;       // The file draws it by itself, not in a string with others.
  bool spelled : 1 = false;     // The file spells out `text`, so its order needs no mending.
  bool artifact : 1 = false;    // The file says that it is no part of the content.
  bool whole_word : 1 = false;  // From OCR.
  bool note_mark : 1 = false;   // It refers to a note, and its text is taken away.
  bool wide : 1 = false;        // A space as wide as that between the cells of a table.

  float right() const { return x + width; }
  char32_t first() const { return text.empty() ? 0 : text.front(); }
  bool is_space() const { return text.size() == 1 && text[0] == ' '; }
  bool seen() const { return visibility == Visibility::kSeen; }
};

// Owns the texts of glyphs that no font holds.
class GlyphTexts {
 public:
  std::u32string_view Keep(std::u32string text) { return texts_.emplace_back(std::move(text)); }

 private:
  std::deque<std::u32string> texts_;
};

}  // namespace nearkin
