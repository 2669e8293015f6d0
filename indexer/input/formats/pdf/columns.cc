// Nearly every program draws text in the order in which it is read, and that order knows the cells
// of a table better than any rule. So it is kept wherever the places of the lines do not forbid it.
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include "indexer/input/formats/pdf/row.h"

namespace nearkin {
namespace {

constexpr size_t kMostRows = 2000;  // A page with more is a map or a plot, and stays as drawn.

struct Gap {
  float left, right;
};

std::vector<Gap> WideGaps(const GlyphRow& row, float least) {
  std::vector<Gap> gaps;
  float reached = row.left;
  for (const PdfGlyph& glyph : row.glyphs) {
    if (glyph.is_space()) continue;
    if (glyph.x - reached >= least) gaps.push_back({reached, glyph.x});
    reached = std::max(reached, glyph.right());
  }
  return gaps;
}

// The part of `gutter` that the row leaves free.
Gap Narrowed(const GlyphRow& row, Gap gutter, float least) {
  std::vector<Gap> gaps = WideGaps(row, least);
  gaps.insert(gaps.end(), {{gutter.left, row.left}, {row.right, gutter.right}});
  for (Gap& gap : gaps) gap = {std::max(gap.left, gutter.left), std::min(gap.right, gutter.right)};
  return std::ranges::max(gaps, {}, [](Gap gap) { return gap.right - gap.left; });
}

// The glyphs on one side of `x`. It has none if they are only spaces.
GlyphRow Side(const GlyphRow& row, float x, bool left) {
  GlyphRow side;
  for (const PdfGlyph& glyph : row.glyphs) {
    if ((glyph.x < x) == left) side.glyphs.push_back(glyph);
  }
  if (!side.glyphs.empty()) side.Measure();
  if (side.inked == 0) side.glyphs.clear();
  return side;
}

// Most lines of prose are long, go on from the line before, and have no cells.
bool IsProse(const GlyphRows& lines) {
  constexpr size_t kLeastLines = 3;
  const auto running = [](const GlyphRow& line) {
    return line.inked >= kProseGlyphs && !u_isupper(static_cast<UChar32>(line.glyphs[0].first())) &&
           4 * std::ranges::count_if(line.glyphs, [](auto& g) { return g.first() - '0' < 10; }) <
               std::ssize(line.glyphs);
  };
  const size_t count = std::ranges::count_if(lines, running);
  return count >= kLeastLines && 2 * count > lines.size();
}

// Looks for a gutter that begins in the first row. Cuts the rows that it runs through in two, and
// gives their number.
size_t CutAtGutter(std::span<const GlyphRow> rows, GlyphRows& left, GlyphRows& right) {
  constexpr float kNarrowestGutter = 0.75;
  constexpr size_t kMostTried = 6;  // A row with more wide gaps is a table's.
  const float least = kNarrowestGutter * rows[0].size;
  const std::vector<Gap> gaps = WideGaps(rows[0], least);
  for (Gap gutter : std::span(gaps).first(std::min(gaps.size(), kMostTried))) {
    size_t count = 1, crossed = 1;
    for (; count < rows.size() && rows[count].baseline > rows[count - 1].baseline; ++count) {
      const Gap free = Narrowed(rows[count], gutter, least);
      if (free.right - free.left < least) break;
      gutter = free;
      crossed += rows[count].left < gutter.left && rows[count].right > gutter.right;
    }
    if (crossed < 3) continue;
    left.clear(), right.clear();
    for (const GlyphRow& row : rows.first(count)) {
      for (const bool is_left : {true, false}) {
        GlyphRow side = Side(row, gutter.right - least / 4, is_left);
        if (!side.glyphs.empty()) (is_left ? left : right).push_back(std::move(side));
      }
    }
    if (IsProse(left) && IsProse(right)) return count;
  }
  return 0;
}

GlyphRows CutColumns(GlyphRows rows, bool right_to_left) {
  GlyphRows cut, left, right;
  for (size_t i = 0; i < rows.size();) {
    const size_t count = CutAtGutter(std::span(rows).subspan(i), left, right);
    if (count == 0) {
      cut.push_back(std::move(rows[i++]));
      continue;
    }
    i += count;
    if (right_to_left) left.swap(right);
    for (GlyphRows* side : {&left, &right}) {
      for (GlyphRow& row : CutColumns(std::move(*side), right_to_left))
        cut.push_back(std::move(row));
    }
  }
  return cut;
}

// For each line of prose, the nearest one under it. Otherwise its own number.
std::vector<size_t> LinesBelow(const GlyphRows& rows) {
  std::vector<size_t> below(rows.size());
  std::iota(below.begin(), below.end(), 0);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].inked < kProseGlyphs) continue;
    for (size_t j = 0; j < rows.size(); ++j) {
      if (rows[j].IsUnder(rows[i]) &&
          (below[i] == i || rows[j].baseline < rows[below[i]].baseline)) {
        below[i] = j;
      }
    }
  }
  return below;
}

// Lines that are read one after another.
struct Block {
  std::vector<size_t> rows;
  PdfBox box;  // From the first baseline to the last.
  bool done = false;
  size_t waits = 0;  // For this many blocks.
};

class BlockOrder {
 public:
  BlockOrder(const GlyphRows& rows, bool right_to_left) : right_to_left_(right_to_left) {
    const std::vector<size_t> below = LinesBelow(rows);
    size_t pairs = 0, drawn_so = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      pairs += below[i] != i;
      drawn_so += below[i] == i + 1;
    }
    shuffled_ = pairs >= 6 && 3 * drawn_so < pairs;
    std::vector<size_t> starts(rows.size());
    std::iota(starts.begin(), starts.end(), 0);
    if (shuffled_) std::ranges::stable_sort(starts, {}, [&](size_t i) { return rows[i].baseline; });
    std::vector<bool> taken(rows.size());
    for (size_t i : starts) {
      if (taken[i]) continue;
      Block& block = blocks_.emplace_back();
      block.box = BoxOf(rows[i]);
      for (bool goes_on = true; goes_on;) {
        taken[i] = true;
        block.rows.push_back(i);
        block.box = block.box.Around(BoxOf(rows[i]));
        const size_t next = shuffled_ ? below[i] : std::min(i + 1, rows.size() - 1);
        goes_on = !taken[next] && rows[next].IsUnder(rows[i]) &&
                  (!shuffled_ || IsSameColumn(block, rows[next]));
        i = next;
      }
    }
  }

  // The numbers of the rows.
  std::vector<size_t> Run() {
    for (Block& block : blocks_) {
      for (const Block& other : blocks_) block.waits += Precedes(other, block);
    }
    std::vector<size_t> order;
    const Block* last = nullptr;
    for (size_t left = blocks_.size(); left > 0; --left) {
      // If all wait for one another, the first that was drawn goes.
      Block& next = *std::ranges::min_element(blocks_, {}, [&](const Block& block) {
        return std::tuple(block.done, block.waits > 0, Place(block, last));
      });
      next.done = true;
      order.insert(order.end(), next.rows.begin(), next.rows.end());
      for (Block& block : blocks_) block.waits -= Precedes(next, block);
      last = &next;
    }
    return order;
  }

 private:
  static PdfBox BoxOf(const GlyphRow& row) {
    return {row.left, row.baseline, row.right, row.baseline};
  }
  static bool IsSameColumn(const Block& block, const GlyphRow& row) {
    const float width = row.right - row.left;
    return width < 1.5 * block.box.width() &&
           (width > 0.6 * block.box.width() || block.rows.size() > 2);
  }

  bool Precedes(const Block& a, const Block& b) const {
    const PdfBox shared = a.box.Within(b.box);
    if (shared.width() > 0) return a.box.bottom < b.box.top;
    // Columns of Arabic run either way, so there the order of drawing knows better.
    constexpr size_t kColumnLines = 3;
    return shared.height() > 0 && std::min(a.rows.size(), b.rows.size()) >= kColumnLines &&
           (right_to_left_ ? shuffled_ && a.box.left > b.box.left : a.box.left < b.box.left);
  }

  // Among the blocks that may come next, the lowest goes first.
  int Place(const Block& block, const Block* last) const {
    if (!shuffled_) return 0;
    return last != nullptr && last->box.Within(block.box).width() > 0 ? 0 : 1;
  }

  bool right_to_left_;
  bool shuffled_ = false;  // The order of drawing says nothing.
  std::vector<Block> blocks_;
};

// A head or a foot is often drawn out of turn.
void MoveEnds(const GlyphRows& rows, std::vector<size_t>& order) {
  const auto [top, bottom] =
      std::ranges::minmax(order, {}, [&](size_t i) { return rows[i].baseline; });
  const auto is_alone = [&](size_t end) {
    const auto near = [&](const GlyphRow& row) {
      return &row != &rows[end] && std::abs(row.baseline - rows[end].baseline) < 2 * row.size;
    };
    return std::ranges::none_of(rows, near) && !(end > 0 && rows[end].IsUnder(rows[end - 1])) &&
           !(end + 1 < rows.size() && rows[end + 1].IsUnder(rows[end]));
  };
  if (is_alone(top))
    std::stable_partition(order.begin(), order.end(), [top = top](size_t i) { return i == top; });
  if (is_alone(bottom))
    std::stable_partition(order.begin(), order.end(),
                          [end = bottom](size_t i) { return i != end; });
}

}  // namespace

void OrderRows(GlyphRows& rows, bool right_to_left) {
  if (rows.empty() || rows.size() > kMostRows) return;
  GlyphRows cut = CutColumns(std::move(rows), right_to_left);
  std::vector<size_t> order = BlockOrder(cut, right_to_left).Run();
  MoveEnds(cut, order);
  rows.clear();
  for (const size_t i : order) rows.push_back(std::move(cut[i]));
}

}  // namespace nearkin
