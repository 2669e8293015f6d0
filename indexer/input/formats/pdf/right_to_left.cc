#include <unicode/ubidi.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

// One character with the direction of the whole glyph, so that a ligature keeps its inner order.
char16_t StandIn(const PdfGlyph& glyph) {
  auto c = std::ranges::find_if(glyph.text, IsLetter);
  if (c == glyph.text.end()) c = std::ranges::find_if(glyph.text, IsDecimal);
  const char32_t chosen = c != glyph.text.end() ? *c : glyph.text.empty() ? '*' : glyph.first();
  // Brackets are paired by the order of reading, which is not known yet.
  if (u_getBidiPairedBracket(static_cast<UChar32>(chosen)) != static_cast<UChar32>(chosen))
    return '*';
  return chosen <= 0xFFFF ? chosen : IsRightToLeft(chosen) ? u'א' : u'a';
}

// Files differ on whether a bracket is named by its shape or its meaning. One that opens has a
// space before it and none after.
void MendBrackets(std::vector<PdfGlyph>& glyphs) {
  constexpr std::u32string_view kBrackets = U"()[]{}«»";
  const auto in_word = [&](size_t i) {
    return i < glyphs.size() && (IsLetter(glyphs[i].first()) || IsDecimal(glyphs[i].first()));
  };
  for (size_t i = 0; i < glyphs.size(); ++i) {
    const size_t which = kBrackets.find(glyphs[i].first());
    if (which == kBrackets.npos || glyphs[i].text.size() != 1 || in_word(i - 1) == in_word(i + 1))
      continue;
    glyphs[i].text = kBrackets.substr(which / 2 * 2 + in_word(i - 1), 1);
  }
}

}  // namespace

void PutInReadingOrder(GlyphRow& row, bool right_to_left) {
  std::vector<PdfGlyph>& glyphs = row.glyphs;
  const auto backward = std::ranges::count_if(glyphs, IsRightToLeft, &PdfGlyph::first);
  if (backward == 0) return;
  const auto letters = std::ranges::count_if(glyphs, IsLetter, &PdfGlyph::first);
  // A line goes the page's way unless it is nearly all of the other kind.
  const bool level = right_to_left ? 5 * backward > letters : 4 * backward > 3 * letters;
  std::u16string text;
  for (const PdfGlyph& glyph : glyphs) text += StandIn(glyph);
  const auto length = static_cast<int32_t>(text.size());
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  UErrorCode error = U_ZERO_ERROR;
  ubidi_setReorderingMode(bidi.getAlias(), UBIDI_REORDER_INVERSE_LIKE_DIRECT);
  ubidi_setPara(bidi.getAlias(), text.data(), length, level, nullptr, &error);
  std::vector<int32_t> places(text.size());
  ubidi_getVisualMap(bidi.getAlias(), places.data(), &error);
  if (U_FAILURE(error)) return;
  std::vector<PdfGlyph> ordered;
  for (const int32_t place : places) ordered.push_back(glyphs[place]);
  MendBrackets(ordered);
  glyphs = std::move(ordered);
}

}  // namespace nearkin
