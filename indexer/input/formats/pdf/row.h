// The steps from a page's glyphs to its lines, in the order in which layout.cc takes them. Lengths
// in their rules are in ems of the text at hand.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "indexer/input/formats/pdf/glyph.h"

namespace nearkin {

inline constexpr size_t kProseGlyphs = 12;  // A shorter line may be a cell or a label.

// Upright glyphs on one baseline, from left to right until PutInReadingOrder(). Never empty.
struct GlyphRow {
  std::vector<PdfGlyph> glyphs;
  float left = 0, right = 0;     // Spaces aside, unless it has nothing else.
  float baseline = 0, size = 0;  // Of most of it.
  size_t inked = 0;              // About the number of its letters.
  std::optional<float> margin;   // Where it would begin, but for a drop cap.
  bool draws_spaces = false, ends_in_space = false;
  bool footnote = false, begins_note = false;

  // Sorts the glyphs, and sets the measures above.
  void Measure();
  // How far it runs above or below `other`. Negative for the gap if they are side by side.
  float Overlap(const GlyphRow& other) const {
    return std::min(right, other.right) - std::max(left, other.left);
  }
  // Whether it could be the next line of the same paragraph.
  bool IsUnder(const GlyphRow& other) const {
    const float step = baseline - other.baseline;
    return Overlap(other) > 0 && step > 0.6 * size && step < 3 * size;
  }
};

// In the order in which the file draws them, until OrderRows().
using GlyphRows = std::vector<GlyphRow>;

// Makes one glyph of a letter and its accents, and of an Indic syllable that is drawn out of order.
void AttachMarks(std::vector<PdfGlyph>& glyphs, GlyphTexts& texts);

// A row is as many glyphs as the file draws on one baseline before it goes elsewhere.
GlyphRows FindRows(const std::vector<PdfGlyph>& glyphs);
// Those that a word processor prints in a strip to the right of the text, with tracked changes.
void RemoveComments(GlyphRows& rows, float page_width, float usual_size);
// `last` is the last one so far, or 0, from which a page of one line may go on.
void RemoveLineNumbers(GlyphRows& rows, int& last);
void JoinDropCaps(GlyphRows& rows, bool right_to_left);
// Joins the pieces of a line that were drawn apart, and drops what is drawn twice to look bold.
void MergeRows(GlyphRows& rows);

// Cuts rows that run across columns of prose, and puts all in the order in which they are read.
void OrderRows(GlyphRows& rows, bool right_to_left);

// Leaves exactly one space between words, whether the file draws one or only leaves a gap.
void SpaceWords(GlyphRows& rows);
void PutInReadingOrder(GlyphRow& row, bool right_to_left);

}  // namespace nearkin
