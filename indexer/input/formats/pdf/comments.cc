// A margin's own text, such as a side note, stands where printed comments do. So the strip must
// bear the signs that Word or LibreOffice give to each balloon.
#include <algorithm>
#include <string>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

// Without spaces, which not every file draws, and with 0 for each digit.
std::u32string ShapeOf(const GlyphRow& row) {
  std::u32string shape;
  for (const PdfGlyph& glyph : row.glyphs) {
    if (!glyph.is_space()) shape += IsDecimal(glyph.first()) ? U"0" : glyph.text;
  }
  return shape;
}

// As in "Commented [AE12]: Why?", with its author's initials, in any language.
bool BeginsWordComment(std::u32string_view shape) {
  constexpr size_t kLongestLabel = 40;
  const size_t end = std::min(shape.find(U"0]:"), shape.find(U"0]："));
  const size_t open = shape.find('[');
  return end < kLongestLabel && open > 0 && open < end && IsLetter(shape[open + 1]);
}

bool BeginsWordChange(std::u32string_view shape) {
  constexpr std::u32string_view kLabels[] = {
      U"Deleted:",     U"Formatted:",     U"FormattedTable", U"Gelöscht:",       U"hatgelöscht:",
      U"Formatiert:",  U"hatformatiert:", U"Supprimé:",      U"asupprimé:",      U"Misenforme:",
      U"amisenforme:", U"Eliminado:",     U"haeliminado:",   U"Conformato:",     U"haformattato:",
      U"Excluído:",    U"Formatado:",     U"Удалено:",       U"Отформатировано:"};
  return std::ranges::any_of(kLabels, [&](auto label) { return shape.starts_with(label); });
}

// LibreOffice ends each comment with its date and time, as in "04/01/2027 18:29".
bool IsTimeStamp(std::u32string_view shape) {
  return shape.ends_with(U"0000:00") && std::ranges::count(shape, '0') == 12 &&
         std::ranges::none_of(shape, IsLetter);
}

}  // namespace

void RemoveComments(GlyphRows& rows, float page_width, float usual_size) {
  constexpr float kLeastLeft = 0.6;  // Of the page.
  float edge = page_width;
  size_t labels = 0, stamps = 0;
  for (const GlyphRow& row : rows) {
    if (row.left < kLeastLeft * page_width) continue;
    const std::u32string shape = ShapeOf(row);
    const bool label = BeginsWordComment(shape) || BeginsWordChange(shape);
    const bool stamp = row.size < 0.9 * usual_size && IsTimeStamp(shape);
    labels += label;
    stamps += stamp;
    if (label || stamp) edge = std::min(edge, row.left - row.size / 2);
  }
  const auto inside = [&](const GlyphRow& row) { return row.left >= edge; };
  const auto crosses = [&](const GlyphRow& row) { return row.left < edge && row.right > edge; };
  // A table's column of times has no names and no words between them.
  const size_t count = std::ranges::count_if(rows, inside);
  if ((labels == 0 && (stamps == 0 || 3 * stamps > count)) || std::ranges::any_of(rows, crosses)) {
    return;
  }
  std::erase_if(rows, inside);
}

}  // namespace nearkin
