#include "indexer/input/formats/pdf/notes.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

constexpr size_t kLongestLabel = 3;

bool IsLabel(const PdfGlyph& glyph) {
  return IsDecimal(glyph.first()) ||
         std::u32string_view(U"*∗†‡§¶").find(glyph.first()) != std::u32string_view::npos;
}

// `beside` is a glyph of the line's own text, which may slope.
bool IsRaised(const PdfGlyph& glyph, const PdfGlyph& beside) {
  return glyph.size < 0.9 * beside.size && beside.y - glyph.y > 0.15 * beside.size && glyph.seen();
}

std::u32string TextOf(std::span<const PdfGlyph> glyphs) {
  std::u32string text;
  for (const PdfGlyph& glyph : glyphs) text += glyph.text;
  return text;
}

// Raised numbers, such as "12" or "3,5–7", after some of a line's text.
struct Superscript {
  std::span<PdfGlyph> glyphs;
  bool after_prose;  // Not after a symbol or a unit, as in "x²" and "km²".
};

bool EndsProse(std::span<const PdfGlyph> before) {
  constexpr std::u32string_view kStops = U".,;:!?”’\"'»“。，、；：！？」』）،؛؟।";
  constexpr size_t kShortestWord = 3;
  if (before.back().is_space()) before = before.first(before.size() - 1);
  const char32_t last = before.back().first();
  if (kStops.find(last) != kStops.npos ||
      (last > 0x58F && last < 0x1D400 && (IsLetter(last) || IsMark(last))))
    return true;
  if (last == ')' || last == ']') before = before.first(before.size() - 1);
  size_t letters = 0, digits = 0;
  for (auto glyph = before.rbegin(); glyph != before.rend() && letters + digits < 5; ++glyph) {
    if (!IsLetter(glyph->first()) && !IsDecimal(glyph->first())) break;
    (IsLetter(glyph->first()) ? letters : digits) += glyph->text.size();
  }
  const std::u32string word = TextOf(before.last(std::min(before.size(), kShortestWord)));
  const bool function = word == U"sin" || word == U"cos" || word == U"tan" || word == U"log";
  return (letters >= kShortestWord && !function) || digits == 4;  // A year.
}

void FindSuperscripts(std::span<PdfGlyph> glyphs, std::vector<Superscript>& found) {
  for (size_t begin = 1; begin < glyphs.size(); ++begin) {
    const PdfGlyph& beside = glyphs[begin - 1 - (begin > 1 && glyphs[begin - 1].is_space())];
    if (!IsRaised(glyphs[begin], beside)) continue;
    size_t end = begin;
    bool numbers = IsLabel(glyphs[begin]);
    for (; end < glyphs.size() && IsRaised(glyphs[end], beside); ++end) {
      numbers &= IsLabel(glyphs[end]) || std::u32string_view(U",–-)").find(glyphs[end].first()) !=
                                             std::u32string_view::npos;
    }
    // One that leads a word is an isotope's mass, or the number of a verse.
    const bool leads =
        glyphs[begin - 1].is_space() && end < glyphs.size() && IsLetter(glyphs[end].first());
    if (numbers && !leads) {
      found.push_back({glyphs.subspan(begin, end - begin), EndsProse(glyphs.first(begin))});
    }
    begin = end;
  }
}

// A mark that did not fit on the line `above`, and has the next to itself.
bool IsWrappedMark(const GlyphRow& row, const GlyphRow& above) {
  return row.glyphs.size() <= kLongestLabel && std::ranges::all_of(row.glyphs, IsLabel) &&
         row.size < 0.75 * above.size && std::abs(row.left - above.left) < 1 &&
         row.IsUnder(above) && EndsProse(above.glyphs);
}

// The number of glyphs that may be a note's label at the start of the row.
size_t LabelLength(const GlyphRow& row) {
  const std::vector<PdfGlyph>& glyphs = row.glyphs;
  size_t length = 0;
  while (length < glyphs.size() && IsLabel(glyphs[length]) && glyphs[length].size == glyphs[0].size)
    ++length;
  return length <= kLongestLabel && length + 1 < glyphs.size() ? length : 0;
}

bool IsAbout(float size, float other) { return std::abs(size - other) < 0.05 * size; }

bool EndsSentence(const GlyphRow& row) {
  return std::u32string_view(U".!?)”\"»。।").find(row.glyphs.back().first()) !=
         std::u32string_view::npos;
}

}  // namespace

bool NoteFinder::BeginsNote(const GlyphRow& row, size_t label_length) {
  const std::span<const PdfGlyph> glyphs = row.glyphs;
  const auto mark = std::ranges::find(open_, TextOf(glyphs.first(label_length)), &Mark::label);
  // Endnotes come in order, which the rows of a table in small print do not by chance.
  if (mark == open_.end() || !(mark->on_this_page || mark == open_.begin())) return false;
  const bool small = row.size < 0.95 * mark->size;
  const auto wide = [](const PdfGlyph& glyph) { return glyph.wide; };
  if (!(small || IsRaised(glyphs[0], glyphs[label_length + 1])) ||
      std::ranges::any_of(glyphs.subspan(label_length + 2), wide)) {
    return false;
  }
  small_ = small;
  open_.erase(mark);
  return true;
}

void NoteFinder::Read(GlyphRows& rows) {
  constexpr size_t kMostOpen = 1000;
  // An exponent is no mark unless its own page has the note.
  std::erase_if(open_, [](const Mark& mark) { return !mark.after_prose; });
  for (Mark& mark : open_) mark.on_this_page = false;
  float runs_on = std::exchange(running_size_, 0);
  std::vector<Superscript> superscripts;
  std::set<std::u32string> notes;
  std::vector<size_t> labels(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    GlyphRow& row = rows[i];
    labels[i] = LabelLength(row);
    row.begins_note = labels[i] > 0 && BeginsNote(row, labels[i]);
    if (row.begins_note) notes.insert(TextOf(std::span(row.glyphs).first(labels[i])));
    const GlyphRow* above = i > 0 && rows[i - 1].footnote ? &rows[i - 1] : nullptr;
    const bool goes_on = above != nullptr ? row.IsUnder(*above) && IsAbout(row.size, above->size)
                                          : IsAbout(row.size, runs_on) &&
                                                (i > 0 || rows.size() == 1 || rows[1].IsUnder(row));
    row.footnote = row.begins_note || (goes_on && !std::ranges::all_of(row.glyphs, IsLabel));
    if (row.footnote) runs_on = 0, running_size_ = small_ && !EndsSentence(row) ? row.size : 0;
    const size_t known = superscripts.size();
    FindSuperscripts(row.glyphs, superscripts);
    const bool wrapped = i > 0 && IsWrappedMark(row, rows[i - 1]);
    if (wrapped) superscripts.push_back({row.glyphs, /*after_prose=*/true});
    for (const Superscript& one : std::span(superscripts).subspan(known)) {
      open_.push_back({TextOf(one.glyphs), rows[i - wrapped].size, one.after_prose});
      if (open_.size() > kMostOpen) open_.pop_front();
    }
  }
  for (const Superscript& one : superscripts) {
    if (!one.after_prose && !notes.contains(TextOf(one.glyphs))) continue;
    for (PdfGlyph& glyph : one.glyphs) glyph.text = {};
    one.glyphs[0].note_mark = true;
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    std::vector<PdfGlyph>& glyphs = rows[i].glyphs;
    const auto rest = glyphs.begin() + labels[i];
    if (rows[i].begins_note) {
      glyphs.erase(glyphs.begin(), rest + (rest->text == U"." || rest->text == U")"));
    } else if (labels[i] > 0 && IsRaised(glyphs[0], *rest) && IsLetter(rest[1].first())) {
      glyphs.insert(rest, {.text = U" "});  // An endnote's number is no part of its first word.
    }
  }
}

}  // namespace nearkin
