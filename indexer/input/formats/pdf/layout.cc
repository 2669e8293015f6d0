#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/notes.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/pdf/row.h"
#include "indexer/input/formats/quantile.h"

namespace nearkin {
namespace {

using Glyphs = std::vector<PdfGlyph>;

constexpr float kAscent = 0.8;  // Of a line's height, the part above its baseline.

// A scan's text layer may slope by a few degrees.
int DirectionOf(const PdfGlyph& glyph) {
  constexpr int kMostSlope = 5;
  const int quarter = (glyph.angle + 45) / 90 * 90;
  return std::abs(glyph.angle - quarter) <= kMostSlope ? quarter % 360 : glyph.angle;
}

// Some programs set Chinese or Japanese from the top down by placing each upright glyph in turn.
void FindVerticalText(Glyphs& glyphs) {
  size_t stacked = 0;
  for (size_t i = 1; i < glyphs.size(); ++i) {
    const PdfGlyph &above = glyphs[i - 1], &glyph = glyphs[i];
    stacked += glyph.angle == 0 && std::abs(glyph.x - above.x) < 0.1 * glyph.size &&
               glyph.y - above.y > 0.8 * glyph.size && glyph.y - above.y < 1.6 * glyph.size &&
               IsUnspaced(glyph.first());
  }
  if (2 * stacked <= glyphs.size()) return;
  for (PdfGlyph& glyph : glyphs) {
    if (glyph.angle != 0 || glyph.first() < 0x80) continue;
    glyph.angle = 90, glyph.width = glyph.size;
    glyph.x += 0.12F * glyph.size, glyph.y -= 0.88F * glyph.size;
  }
}

// Turns the glyphs, which run in `direction`, about the middle of the page until they are upright.
void TurnUpright(Glyphs& glyphs, int direction, float width, float height) {
  if (direction == 0) return;
  const float radians = direction * std::numbers::pi_v<float> / 180;
  const float cos = std::cos(radians), sin = std::sin(radians);
  const bool sideways = direction % 180 == 90;
  for (PdfGlyph& glyph : glyphs) {
    const float x = glyph.x - width / 2, y = glyph.y - height / 2;
    glyph.x = x * cos + y * sin + (sideways ? height : width) / 2;
    glyph.y = y * cos - x * sin + (sideways ? width : height) / 2;
  }
}

float UsualSize(const Glyphs& glyphs) {
  std::vector<float> sizes;
  for (size_t i = 0; i < glyphs.size(); i += glyphs.size() / 200 + 1)
    sizes.push_back(glyphs[i].size);
  return Quantile(std::move(sizes), 0.5);
}

// Whether they say more than a watermark does, however often that is repeated across the page.
bool SaysMuch(const Glyphs& glyphs) {
  constexpr size_t kLeastTriples = 150;  // Different ones, as in some 40 words.
  std::set<std::tuple<char32_t, char32_t, char32_t>> triples;
  for (size_t i = 2; i < glyphs.size() && triples.size() < kLeastTriples; ++i) {
    triples.emplace(glyphs[i - 2].first(), glyphs[i - 1].first(), glyphs[i].first());
  }
  return triples.size() == kLeastTriples;
}

// A watermark is a few words, large or faint, that slant or that lie across the text.
void RemoveWatermarks(GlyphRows& rows, bool slanted, float usual_size, float height) {
  constexpr size_t kLongest = 80, kMostTried = 50;
  constexpr float kPosterPoints = 48;
  size_t tried = 0;
  for (GlyphRow& row : rows) {
    const bool faint =
        std::ranges::any_of(row.glyphs, [](const PdfGlyph& glyph) { return glyph.faint; });
    const bool large = row.size > 2 * usual_size || row.size >= kPosterPoints;
    if (row.inked > kLongest || !(large || faint)) continue;
    const auto crossed = [&](const GlyphRow& other) {
      return other.size < row.size / 2 && row.Overlap(other) > 3 * other.size &&
             other.baseline < row.baseline && other.baseline > row.baseline - 0.7 * row.size;
    };
    const bool central = std::abs(row.baseline / height - 0.5) < 0.2;
    if (slanted || (large && row.inked > 1 && ++tried <= kMostTried &&
                    ((faint && central && row.size >= kPosterPoints) ||
                     std::ranges::count_if(rows, crossed) >= (faint ? 1 : 2)))) {
      row.glyphs.clear();
    }
  }
  std::erase_if(rows, [](const GlyphRow& row) { return row.glyphs.empty(); });
}

// Word leaves a tiny "0F", "1F" and so on beside note marks, and Acrobat the like beside styles.
bool IsBookmark(const PdfLine::Hidden& hidden) {
  const std::string& text = hidden.text;
  return hidden.visibility == Visibility::kAbsent && text.size() >= 2 && text.size() <= 12 &&
         IsDecimal(text[0]) && text.find_first_not_of("0123456789FTBHP ") == text.npos;
}

// The library behind many web sites' PDFs signs their last page unseen.
bool IsCredit(const PdfLine::Hidden& hidden) {
  return hidden.text == "Powered by TCPDF (www.tcpdf.org)";
}

// The hyphen that a program adds to divide a word is often not drawn as those of the text are.
bool IsSetApart(const PdfGlyph& glyph, const PdfGlyph* before) {
  return glyph.text == U"\u2010" ||
         (glyph.text == U"-" && glyph.alone && before != nullptr && !before->alone);
}

PdfLine LineOf(const GlyphRow& row) {
  PdfLine line = {.box = {row.margin.value_or(row.left), row.baseline - kAscent * row.size,
                          row.right, row.baseline + (1 - kAscent) * row.size},
                  .size = row.size,
                  .begins_part = row.begins_note,
                  .footnote = row.footnote,
                  .draws_spaces = row.draws_spaces,
                  .ends_in_space = row.ends_in_space};
  line.cells = std::ranges::count_if(row.glyphs, [](auto& glyph) { return glyph.wide; }) >= 2;
  line.artifact = !row.glyphs.empty() && row.glyphs[0].artifact;
  line.text.reserve(row.glyphs.size());
  const PdfGlyph* before = nullptr;
  for (const PdfGlyph& glyph : row.glyphs) {
    const bool after_hidden = before != nullptr && !before->seen();
    if (glyph.note_mark) line.note_marks.push_back(line.text.size());
    if (glyph.is_space()) {
      if (after_hidden && &glyph != &row.glyphs.back() && !(&glyph)[1].seen()) {
        line.hidden.back().text += ' ';
        continue;
      }
      if (line.text.empty() ? after_hidden : line.text.back() != ' ') line.text += ' ';
    } else if (!glyph.seen()) {
      if (!after_hidden) line.hidden.push_back({line.text.size(), "", glyph.visibility});
      AppendUtf8(glyph.text, line.hidden.back().text);
    } else if (glyph.text != U"ـ") {  // That only draws out an Arabic word to fill the line.
      AppendUtf8(IsSetApart(glyph, before) ? U"\u00AD" : glyph.text, line.text);
    }
    before = &glyph;
  }
  std::erase_if(line.hidden, IsBookmark);
  std::erase_if(line.hidden, IsCredit);
  if (line.text.ends_with(' ') &&
      (line.hidden.empty() || line.hidden.back().at < line.text.size())) {
    line.text.pop_back();
    for (size_t& at : line.note_marks) at = std::min(at, line.text.size());
  }
  return line;
}

void AddLines(GlyphRows rows, bool turned, EarlierPages& earlier, std::vector<PdfLine>& lines) {
  int balance = 0;
  for (const GlyphRow& row : rows) {
    for (const PdfGlyph& glyph : row.glyphs) {
      balance += IsRightToLeft(glyph.first()) ? 1 : IsLetter(glyph.first()) ? -1 : 0;
    }
  }
  const bool right_to_left = balance > 0;
  RemoveLineNumbers(rows, earlier.last_line_number);
  JoinDropCaps(rows, right_to_left);
  MergeRows(rows);
  OrderRows(rows, right_to_left);
  SpaceWords(rows);
  for (GlyphRow& row : rows) PutInReadingOrder(row, right_to_left);
  if (!turned) earlier.notes.Read(rows);
  for (const GlyphRow& row : rows) {
    PdfLine line = LineOf(row);
    line.turned = turned;
    if (!line.text.empty() || !line.hidden.empty()) lines.push_back(std::move(line));
  }
}

}  // namespace

void LayOutGlyphs(std::vector<PdfGlyph> glyphs, EarlierPages& earlier, PdfPage& page) {
  if (glyphs.empty()) return;
  FindVerticalText(glyphs);
  const float usual_size = UsualSize(glyphs), width = page.width, height = page.height;
  std::map<int, Glyphs> directions;
  if (std::ranges::all_of(glyphs, [](const PdfGlyph& glyph) { return glyph.angle == 0; })) {
    directions[0].swap(glyphs);
  }
  for (const PdfGlyph& glyph : glyphs) directions[DirectionOf(glyph)].push_back(glyph);
  const int main =
      std::ranges::max_element(directions, {}, [](const auto& entry) {
        const auto strong = [](const PdfGlyph& glyph) { return !glyph.faint; };
        return std::pair(std::ranges::count_if(entry.second, strong), entry.second.size());
      })->first;
  if (main % 90 == 0) page.quarter_turns = (4 - main / 90) % 4;
  if (page.quarter_turns % 2 == 1) std::swap(page.width, page.height);
  GlyphTexts texts;
  const auto add = [&](int direction, Glyphs& group) {
    TurnUpright(group, direction, width, height);
    AttachMarks(group, texts);
    GlyphRows rows = FindRows(group);
    // This much slanted text, and more than of any other, is the page's own.
    constexpr size_t kLeastSlantedText = 200;
    const bool slanted = direction % 90 != 0 &&
                         (direction != main || group.size() < kLeastSlantedText) &&
                         !SaysMuch(group);
    RemoveWatermarks(rows, slanted, usual_size, page.height);
    if (direction == main) RemoveComments(rows, page.width, usual_size);
    AddLines(std::move(rows), direction != main, earlier, page.lines);
  };
  add(main, directions[main]);
  for (auto& [direction, group] : directions) {
    if (direction != main) add(direction, group);
  }
}

std::vector<PdfLine> LinesOfWords(const std::vector<PdfWord>& words) {
  GlyphTexts texts;
  Glyphs glyphs;
  for (const auto& [box, text] : words) {
    if (!(box.height() > 0 && box.width() > 0) || text.empty()) continue;
    glyphs.push_back({.text = texts.Keep(FromUtf8(text)),
                      .x = box.left,
                      .y = box.top + kAscent * box.height(),
                      .width = box.width(),
                      .size = box.height(),
                      .whole_word = true});
  }
  std::vector<PdfLine> lines;
  EarlierPages earlier;
  AddLines(FindRows(glyphs), /*turned=*/false, earlier, lines);
  return lines;
}

}  // namespace nearkin
