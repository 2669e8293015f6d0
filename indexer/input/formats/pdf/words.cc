// A gap parts two words if it is clearly wider than the gaps between their letters, whatever those
// are. So text with letter spacing reads as it does without.
#include <algorithm>
#include <cmath>
#include <span>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

// Beyond the letter spacing. TeX's narrowest space is 0.17, and kerning opens up to 0.11.
constexpr float kLeastSpace = 0.135;
// Where the file draws its spaces, a mere gap must be wider, and between ideographs wider still.
constexpr float kLeastUndrawnSpace = 0.2, kLeastIdeographSpace = 0.45;
constexpr float kMostLetterSpacing = 1.1, kLeastCellGap = 2;

// Before a glyph that is not a space.
struct Gap {
  float width = 0;
  bool drawn = false;    // The file draws a space there.
  bool letters = false;  // It lies between two.
  bool parts = false;
};

std::vector<Gap> GapsOf(const GlyphRow& row) {
  std::vector<Gap> gaps;
  gaps.reserve(row.glyphs.size());
  const PdfGlyph* last = nullptr;
  float reached = 0;
  Gap gap;
  for (const PdfGlyph& glyph : row.glyphs) {
    if (glyph.is_space()) {
      gap.drawn = last != nullptr;
      continue;
    }
    if (last != nullptr) {
      gap.width = (glyph.x - reached) / std::max(glyph.size, last->size);
      gap.letters = IsLetter(glyph.first()) && IsLetter(last->first());
    }
    reached = last == nullptr ? glyph.right() : std::max(reached, glyph.right());
    last = &glyph;
    gaps.push_back(gap);
    gap = {};
  }
  return gaps;
}

void AddLetterGaps(std::span<const Gap> gaps, std::vector<float>& widths) {
  for (const Gap& gap : gaps) {
    if (gap.letters && !gap.drawn) widths.push_back(gap.width);
  }
}

// Most gaps lie within words, even in a language of short ones.
float LetterSpacing(std::vector<float>& widths) {
  if (widths.empty()) return 0;
  const auto usual = widths.begin() + (widths.size() - 1) * 2 / 5;
  std::ranges::nth_element(widths, usual);
  return *usual < kMostLetterSpacing ? *usual : 0;
}

// One word may be spaced out for emphasis: its gaps are even, and wider ones stand around it.
void JoinSpacedWords(std::span<Gap> gaps, bool draws_spaces) {
  constexpr float kUneven = 0.1, kWidest = 0.6;
  for (size_t begin = 1, end = 1; begin < gaps.size(); begin = std::max(end, begin + 1)) {
    const float width = gaps[begin].width;
    const auto inside = [&](const Gap& gap) {
      return gap.parts && !gap.drawn && std::abs(gap.width - width) < kUneven && width < kWidest;
    };
    for (end = begin; end < gaps.size() && inside(gaps[end]);) ++end;
    const auto bounds = [&](size_t i) {
      return i == 0 || i == gaps.size() || gaps[i].drawn || gaps[i].width > width + kUneven;
    };
    const std::span word = gaps.subspan(begin, end - begin);
    const auto letters = static_cast<size_t>(std::ranges::count_if(word, &Gap::letters));
    if (letters >= (draws_spaces ? 1 : 3) && 2 * letters >= word.size() && bounds(begin - 1) &&
        bounds(end)) {
      for (Gap& gap : word) gap.parts = false;
    }
  }
}

void SpaceRow(GlyphRow& row, std::span<Gap> gaps, float spacing) {
  const bool draws_spaces = std::ranges::any_of(gaps, &Gap::drawn);
  const bool rtl = std::ranges::any_of(row.glyphs, IsRightToLeft, &PdfGlyph::first);
  row.draws_spaces = draws_spaces;
  row.ends_in_space = (rtl ? row.glyphs.front() : row.glyphs.back()).is_space();
  std::erase_if(row.glyphs, [](const PdfGlyph& glyph) { return glyph.is_space(); });
  for (size_t i = 1; i < gaps.size(); ++i) {
    const PdfGlyph &before = row.glyphs[i - 1], &glyph = row.glyphs[i];
    // Part of a line may be set closer than the rest.
    float near = i > 1 ? gaps[i - 1].width : spacing;
    near = std::max(near, i + 1 < gaps.size() ? gaps[i + 1].width : spacing);
    const float beyond = gaps[i].width - std::min(spacing, std::max(near, 0.0F));
    const bool unspaced = IsUnspaced(before.first()) && IsUnspaced(glyph.first());
    if (glyph.whole_word) {
      gaps[i].drawn = gaps[i].parts = !unspaced || gaps[i].width > kLeastIdeographSpace;
    } else if (gaps[i].drawn) {
      // A space that takes no room is not seen. If glyphs overlap, their widths are not to be
      // trusted.
      gaps[i].parts = gaps[i].width - std::min(spacing, 0.0F) > 0.03 || gaps[i].width < -0.1;
    } else {
      const float least = draws_spaces ? kLeastUndrawnSpace : kLeastSpace;
      // Word processors leave some room between Korean and a digit or a Latin letter.
      const bool roomy = (unspaced && glyph.first() > 0x2E80) ||
                         (draws_spaces && IsHangul(before.first()) != IsHangul(glyph.first()));
      gaps[i].parts = beyond > (roomy ? kLeastIdeographSpace : least);
    }
  }
  JoinSpacedWords(gaps, draws_spaces);
  std::vector<PdfGlyph> spaced;
  spaced.reserve(gaps.size() * 5 / 4);
  for (size_t i = 0; i < gaps.size(); ++i) {
    if (gaps[i].parts) {
      PdfGlyph& space =
          spaced.emplace_back(PdfGlyph{U" ", spaced.back().right(), row.baseline, 0, row.size});
      space.wide = gaps[i].width > kLeastCellGap;
    }
    spaced.push_back(row.glyphs[i]);
  }
  row.glyphs = std::move(spaced);
}

}  // namespace

void SpaceWords(GlyphRows& rows) {
  constexpr size_t kLeastGaps = 6;  // A line with fewer is spaced as the page is.
  std::vector<std::vector<Gap>> gaps;
  std::vector<float> widths;
  for (const GlyphRow& row : rows) AddLetterGaps(gaps.emplace_back(GapsOf(row)), widths);
  const float page_spacing = widths.size() < kLeastGaps ? 0 : LetterSpacing(widths);
  for (size_t i = 0; i < rows.size(); ++i) {
    widths.clear();
    AddLetterGaps(gaps[i], widths);
    SpaceRow(rows[i], gaps[i], widths.size() < kLeastGaps ? page_spacing : LetterSpacing(widths));
  }
}

}  // namespace nearkin
