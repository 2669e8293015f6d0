// What is painted on a page, in order, and which of its glyphs the eye can then see.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "companions/pdf/matrix.h"
#include "companions/pdf/objects.h"
#include "indexer/input/formats/pdf/glyph.h"

namespace nearkin {

// How a glyph is painted.
struct GlyphInk {
  Colour colour;
  float opacity = 1;  // 0 if the glyph is not painted at all.
  bool tiny = false;
  bool in_figure = false;  // In a drawing that was placed on the page, perhaps much reduced.
  const std::u32string* claimed = nullptr;  // As in PdfFont::Letter.
  PdfPoint middle;
};

// A filled shape or a picture.
struct PdfPatch {
  PdfBox box;
  Colour colour;
  bool solid = false;  // It fills its whole box, and nothing shows through.
  bool curved = false;
  bool stencilled = false;  // A gradient or a pattern through a mask, which may spell a heading.
  size_t subpaths = 0;
  bool is_picture = false;
  PdfObject picture;  // Unless it stands in the content itself.
  PdfMatrix placing;  // Of the picture's unit square.
  size_t glyphs_before = 0;
};

// A thin level line in a bright colour, such as strikes out a tracked deletion.
struct PdfRule {
  float left, right, y;
  uint32_t colour;
  size_t glyphs_before;
};

struct PdfCanvas {
  float width = 0, height = 0;
  std::vector<PdfGlyph> glyphs;
  std::vector<GlyphInk> inks;  // One for each glyph.
  std::vector<PdfPatch> patches;
  std::vector<PdfRule> rules;
  GlyphTexts texts;
  bool damaged = false;  // Some of its content could not be decoded.
};

// Sets each glyph's visibility and faintness, and removes those that ordinary files hide too: under
// a box, or lost in a figure. Gives the number that only a picture or outlines can be showing.
size_t JudgeVisibility(PdfCanvas& canvas);

// Takes their text from the glyphs over which a rule of their own colour is drawn; one that is
// drawn first may be ruled paper, or painted over. They keep their room. It precedes
// JudgeVisibility().
void RemoveDeletions(PdfCanvas& canvas);

}  // namespace nearkin
