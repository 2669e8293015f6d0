// Line numbers stand one under another in a strip that the text keeps out of, and count evenly.
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

constexpr size_t kMostDigits = 5, kMostNumbers = 2000;
constexpr float kLeastGap = 0.5;  // Wider than a space.

// Digits at one end of a row, with a gap between them and the rest of it.
struct Number {
  GlyphRow* row;
  float left, right;
  int value;
  bool beside_cells;  // The rest has such gaps too, as a table's row has.
};

void FindNumbers(GlyphRow& row, std::vector<Number>& numbers) {
  const auto digit_or_space = [](const PdfGlyph& g) {
    return IsDecimal(g.first()) || g.is_space();
  };
  if (!digit_or_space(row.glyphs.front()) && !digit_or_space(row.glyphs.back())) return;
  std::vector<const PdfGlyph*> inked;
  for (const PdfGlyph& glyph : row.glyphs) {
    if (!glyph.is_space()) inked.push_back(&glyph);
  }
  const auto gap = [&](size_t i) { return (inked[i]->x - inked[i - 1]->right()) / row.size; };
  size_t cell_gaps = 0;
  for (size_t i = 1; i < inked.size(); ++i) cell_gaps += gap(i) > 2.5;
  for (size_t begin = 0, end = 1; begin < inked.size(); begin = end++) {
    while (end < inked.size() && gap(end) < kLeastGap) ++end;
    if (begin != 0 && end != inked.size()) continue;
    int value = 0;
    size_t digits = 0;
    for (const PdfGlyph* glyph : std::span(inked).subspan(begin, end - begin)) {
      for (const char32_t c : glyph->text) {
        digits += IsDecimal(c) ? 1 : kMostDigits + 1;
        if (digits <= kMostDigits) value = value * 10 + u_charDigitValue(static_cast<UChar32>(c));
      }
    }
    if (digits == 0 || digits > kMostDigits) continue;
    numbers.push_back({&row, inked[begin]->x, inked[end - 1]->right(), value, cell_gaps > 1});
  }
}

// From the top down, and with numbers that begin again on each page or section.
bool CountEvenly(std::span<const Number> strip) {
  std::map<int, size_t> steps;
  for (size_t i = 1; i < strip.size(); ++i) ++steps[strip[i].value - strip[i - 1].value];
  const auto most = [&](int step) { return 10 * steps[step] >= 6 * (strip.size() - 1); };
  if (strip.size() == 1) return strip[0].value == 1 || strip[0].value % 5 == 0;
  return std::ranges::any_of(std::initializer_list<int>{1, 2, 3, 4, 5, 10}, most);
}

bool AreLineNumbers(std::span<const Number> strip, float left, float right, const GlyphRows& rows,
                    int last) {
  const bool goes_on = strip.size() == 1 && last > 0 && strip[0].value == last + 1;
  if (!(goes_on || CountEvenly(strip)) ||
      2 * static_cast<size_t>(std::ranges::count_if(strip, &Number::beside_cells)) > strip.size()) {
    return false;
  }
  const float top = strip.front().row->baseline, bottom = strip.back().row->baseline;
  size_t crossing = 0, prose = 0;
  for (const GlyphRow& row : rows) {
    const auto within = [&](const PdfGlyph& glyph) {
      return glyph.right() > left && glyph.x < right && !glyph.is_space() &&
             !IsDecimal(glyph.first());
    };
    crossing += row.left < right && row.right > left && std::ranges::any_of(row.glyphs, within);
    const float gap = std::max(row.left - right, left - row.right);
    prose += row.inked >= kProseGlyphs && gap < 6 * row.size && row.baseline > top - row.size &&
             row.baseline < bottom + row.size;
  }
  // A title may cross the strip between two columns. One or two numbers need a clear margin.
  return 4 * crossing < strip.size() &&
         (goes_on || (2 * prose >= strip.size() && rows.size() >= 2));
}

}  // namespace

void RemoveLineNumbers(GlyphRows& rows, int& last) {
  std::vector<Number> numbers;
  for (GlyphRow& row : rows) FindNumbers(row, numbers);
  if (numbers.size() > kMostNumbers) return;
  std::ranges::sort(numbers, {}, &Number::left);
  std::vector<Number> found;
  for (auto begin = numbers.begin(), end = begin; begin != numbers.end(); begin = end) {
    const float left = begin->left;
    float right = begin->right;
    for (++end; end != numbers.end() && end->left < right; ++end)
      right = std::max(right, end->right);
    std::sort(begin, end, [](auto& a, auto& b) { return a.row->baseline < b.row->baseline; });
    if (AreLineNumbers({begin, end}, left, right, rows, last))
      found.insert(found.end(), begin, end);
  }
  for (const Number& number : found) {
    last = number.value;
    std::erase_if(number.row->glyphs, [&](const PdfGlyph& glyph) {
      return glyph.x >= number.left && glyph.x < number.right;
    });
    if (!number.row->glyphs.empty()) number.row->Measure();
  }
  std::erase_if(rows, [](const GlyphRow& row) { return row.glyphs.empty(); });
}

}  // namespace nearkin
