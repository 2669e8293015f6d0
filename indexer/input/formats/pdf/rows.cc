#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/union_find.h"
#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

constexpr float kHighestScript = 0.56;   // Ems from its line's baseline.
constexpr float kMostScriptRatio = 2.1;  // Of the line's size to a superscript's.

float Ratio(float a, float b) { return std::max(a, b) / std::min(a, b); }

bool Continues(const PdfGlyph& main, const PdfGlyph& glyph) {
  const float ratio = Ratio(main.size, glyph.size), size = std::max(main.size, glyph.size);
  const float rise = std::abs(glyph.y - main.y);
  // A drop cap that is only a quotation mark is in type as high as many lines.
  constexpr float kLeastLineStep = 6;  // Points.
  if (ratio > kMostScriptRatio) return rise <= std::min(0.15F * size, kLeastLineStep);
  // A tall font, as for Arabic, raises its superscripts further.
  return rise <= (ratio > 1.3 ? 0.7F : kHighestScript) * size;
}

void Absorb(GlyphRow& row, GlyphRow& other) {
  row.glyphs.insert(row.glyphs.end(), other.glyphs.begin(), other.glyphs.end());
  other.glyphs.clear();
}

// `apart`: one of them is a line of a paragraph, so a small gap may already be the edge of a cell.
bool AreOneLine(const GlyphRow& a, const GlyphRow& b, bool apart) {
  constexpr size_t kLongestScript = 12;
  const float ratio = Ratio(a.size, b.size), size = std::max(a.size, b.size);
  const bool script = ratio > 1.1 && (a.size < b.size ? a : b).inked <= kLongestScript;
  const float reach = a.inked == 0 || b.inked == 0 ? 0.05F : apart && !script ? 0.3F : 0.9F;
  return ratio <= kMostScriptRatio && a.Overlap(b) > -reach * size &&
         std::abs(a.baseline - b.baseline) <= (script ? kHighestScript : 0.25F) * size;
}

void RemoveCopies(std::vector<PdfGlyph>& glyphs) {
  constexpr size_t kLookBack = 4;
  size_t kept = 0;
  for (const PdfGlyph& glyph : glyphs) {
    const auto copied = [&](const PdfGlyph& other) {
      return glyph.x - other.x < std::min(0.2 * glyph.size, 0.5 * glyph.width) &&
             std::abs(glyph.y - other.y) < 0.2 * glyph.size && other.text == glyph.text;
    };
    const auto end = glyphs.begin() + kept;
    const auto first = std::find_if(end - std::min(kept, kLookBack), end, copied);
    if (first == end) {
      glyphs[kept++] = glyph;
    } else if (glyph.seen()) {
      first->visibility = Visibility::kSeen;  // The other was its white halo or shadow.
    }
  }
  glyphs.resize(kept);
}

// Hidden text that lies under other text takes no room in it, so it is put after the line.
void MoveHiddenAside(GlyphRow& row) {
  size_t collisions = 0;
  for (size_t i = 1; i < row.glyphs.size(); ++i) {
    const PdfGlyph &a = row.glyphs[i - 1], &b = row.glyphs[i];
    collisions += a.seen() != b.seen() && !a.is_space() && !b.is_space() &&
                  a.right() - b.x > 0.6 * std::min(a.width, b.width);
  }
  if (collisions <= 2) return;
  const float right = row.right;
  for (PdfGlyph& glyph : row.glyphs) {
    if (!glyph.seen()) glyph.x += right - row.left + row.size;
  }
  row.Measure();
  row.right = right;
}

}  // namespace

void GlyphRow::Measure() {
  if (!std::ranges::is_sorted(glyphs, {}, &PdfGlyph::x)) {
    std::ranges::stable_sort(glyphs, {}, &PdfGlyph::x);
  }
  inked = 0;
  for (const PdfGlyph& glyph : glyphs) {
    if (!glyph.is_space()) inked += glyph.whole_word ? glyph.text.size() : 1;
  }
  std::vector<const PdfGlyph*> counted;
  counted.reserve(glyphs.size());
  for (const PdfGlyph& glyph : glyphs) {
    if (inked == 0 || !glyph.is_space()) counted.push_back(&glyph);
  }
  left = right = counted.front()->x;
  for (const PdfGlyph* glyph : counted) right = std::max(right, glyph->right());
  if (std::ranges::any_of(counted, &PdfGlyph::seen)) {
    std::erase_if(counted, [](const PdfGlyph* glyph) { return !glyph->seen(); });
  }
  const auto usual = counted.begin() + counted.size() * 3 / 4;
  std::ranges::nth_element(counted, usual, {}, &PdfGlyph::size);
  size = (*usual)->size;
  baseline = (*usual)->y;
}

GlyphRows FindRows(const std::vector<PdfGlyph>& glyphs) {
  GlyphRows rows;
  for (auto begin = glyphs.begin(), end = begin; begin != glyphs.end(); begin = end) {
    // Following the last glyph of full size keeps to a line that slopes.
    for (auto main = end++; end != glyphs.end() && Continues(*main, *end); ++end) {
      if (end->size > 0.95 * main->size && !end->is_space()) main = end;
    }
    rows.push_back({{begin, end}});
    rows.back().Measure();
  }
  return rows;
}

void JoinDropCaps(GlyphRows& rows, bool right_to_left) {
  constexpr size_t kMostGlyphs = 3, kMostCaps = 100;
  constexpr float kLeastRatio = 1.7;
  size_t tried = 0;
  for (GlyphRow& cap : rows) {
    const auto letter = [](const PdfGlyph& glyph) { return IsLetter(glyph.first()); };
    if (cap.inked > kMostGlyphs || std::ranges::none_of(cap.glyphs, letter)) continue;
    if (++tried > kMostCaps) break;
    std::vector<GlyphRow*> beside;
    for (GlyphRow& row : rows) {
      const float gap = right_to_left ? cap.left - row.right : row.left - cap.right;
      const float rise = cap.baseline - row.baseline;
      if (row.inked > kMostGlyphs && cap.size > kLeastRatio * row.size && gap > -row.size &&
          gap < 1.5 * row.size && rise > -row.size && rise < 0.85 * cap.size - 0.3 * row.size) {
        beside.push_back(&row);
      }
    }
    if (beside.size() < 2) continue;
    // It takes the text's size, and stretches to touch it.
    GlyphRow& first = **std::ranges::min_element(beside, {}, &GlyphRow::baseline);
    const PdfGlyph& nearest = right_to_left ? first.glyphs.back() : first.glyphs.front();
    const float from = right_to_left ? nearest.right() : cap.left;
    const float each = ((right_to_left ? cap.right : nearest.x) - from) / cap.glyphs.size();
    if (each <= 0) continue;
    for (size_t i = 0; i < cap.glyphs.size(); ++i) {
      PdfGlyph& glyph = cap.glyphs[i];
      glyph.x = from + i * each, glyph.width = each;
      glyph.y = first.baseline, glyph.size = first.size;
    }
    Absorb(first, cap);
    first.Measure();
    for (GlyphRow* row : beside) row->margin = first.left;
  }
  std::erase_if(rows, [](const GlyphRow& row) { return row.glyphs.empty(); });
}

void MergeRows(GlyphRows& rows) {
  constexpr size_t kMostNeighbours = 200;
  std::vector<size_t> by_height(rows.size());
  std::iota(by_height.begin(), by_height.end(), 0);
  std::ranges::sort(by_height, {}, [&](size_t i) { return rows[i].baseline; });
  UnionFind lines(rows.size());
  const auto stacked = [&](size_t i) {
    return (i > 0 && rows[i].IsUnder(rows[i - 1])) ||
           (i + 1 < rows.size() && rows[i + 1].IsUnder(rows[i]));
  };
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = i + 1; j < std::min(rows.size(), i + kMostNeighbours); ++j) {
      const size_t a = by_height[i], b = by_height[j];
      if (rows[b].baseline - rows[a].baseline > 1.2 * rows[a].size) break;
      if (AreOneLine(rows[a], rows[b], stacked(a) || stacked(b))) lines.Join(a, b);
    }
  }
  // A line keeps the place of its longest piece in the order of drawing.
  std::vector<size_t> longest(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t root = lines.Root(i);
    if (root == i || rows[i].inked > rows[longest[root]].inked) longest[root] = i;
  }
  std::vector<bool> grown(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t line = longest[lines.Root(i)];
    if (line == i) continue;
    Absorb(rows[line], rows[i]);
    grown[line] = true;
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    if (grown[i]) rows[i].Measure();
    RemoveCopies(rows[i].glyphs);
    MoveHiddenAside(rows[i]);
  }
  std::erase_if(rows, [](const GlyphRow& row) { return row.glyphs.empty() || row.inked == 0; });
}

}  // namespace nearkin
