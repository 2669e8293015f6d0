#include <absl/strings/ascii.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/line_ends.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/quantile.h"
#include "indexer/input/formats/text_builder.h"

namespace nearkin {
namespace {

using Lines = std::vector<PdfLine*>;

// Replaces `from` wherever `wanted(text, begin, end)` holds, and keeps the places in the text.
template <typename Wanted>
void Replace(PdfLine& line, std::string_view from, std::string_view to, Wanted wanted) {
  if (line.text.find(from) == std::string::npos) return;
  const std::string old = std::exchange(line.text, {});
  auto hidden = line.hidden.begin();
  auto mark = line.note_marks.begin();
  for (size_t at = 0;;) {
    for (; hidden != line.hidden.end() && hidden->at <= at; ++hidden) hidden->at = line.text.size();
    for (; mark != line.note_marks.end() && *mark <= at; ++mark) *mark = line.text.size();
    if (at == old.size()) return;
    const bool found = old.compare(at, from.size(), from) == 0 && wanted(old, at, at + from.size());
    line.text += found ? to : std::string_view{&old[at], 1};
    at += found ? from.size() : 1;
  }
}

bool AfterLower(const std::string& text, size_t begin, size_t) {
  return begin > 0 && absl::ascii_islower(text[begin - 1]);
}

bool BesideLower(const std::string& text, size_t begin, size_t end) {
  return AfterLower(text, begin, end) || absl::ascii_islower(text[end]);
}

// macOS gives a font's "ti" whichever ASCII code is free, as in "informa7on". 0 if there is none.
char StandInForTi(const Lines& lines) {
  std::array<size_t, 128> counts = {};
  size_t plain = 0;
  for (const PdfLine* line : lines) {
    const std::string& text = line->text;
    for (size_t at = 2; (at = text.find("on", at)) != text.npos; ++at) {
      const uint8_t before = text[at - 1];
      if (!absl::ascii_islower(text[at - 2])) continue;
      plain += before == 'i' && text[at - 2] == 't';
      const bool ends = !absl::ascii_isalpha(text[at + 2]) || text[at + 2] == 's';
      if (ends && absl::ascii_isgraph(before) && !absl::ascii_islower(before) && before != '-')
        ++counts[before];
    }
  }
  const auto most = std::ranges::max_element(counts);
  return *most >= 3 && *most > 4 * plain ? static_cast<char>(most - counts.begin()) : 0;
}

bool Anywhere(const std::string&, size_t, size_t) { return true; }

void MendLetters(const Lines& lines) {
  using Pair = std::pair<std::string_view, std::string_view>;
  // Calibri's ligatures come out as the letters that have the numbers of their glyphs.
  constexpr Pair kGlyphs[] = {{"Ɵ", "ti"}, {"Ʃ", "tt"}, {"ƫ", "tti"}, {"ƞ", "tf"}};
  // Thai's "ำ" is drawn as a ring, which goes under any tone mark, and then an "า". OCR takes
  // the ring for a second tone mark.
  constexpr Pair kThai[] = {
      {"\u0E49\u0E49า", "\u0E49ำ"}, {"\u0E48\u0E48า", "\u0E48ำ"}, {"ำา", "ำ"}, {"\u0E4Dา", "ำ"},
      {"\u0E4D\u0E48า", "\u0E48ำ"}, {"\u0E4D\u0E49า", "\u0E49ำ"}};
  const char ti = StandInForTi(lines);
  for (PdfLine* line : lines) {
    for (const auto& [from, to] : kGlyphs) Replace(*line, from, to, BesideLower);
    for (const auto& [from, to] : kThai) Replace(*line, from, to, Anywhere);
    Replace(*line, "Ō", "ft", AfterLower);
    if (ti == 0) continue;
    Replace(*line, {&ti, 1}, "ti", [](const std::string& text, size_t begin, size_t end) {
      return AfterLower(text, begin, end) && absl::ascii_islower(text[end]);
    });
  }
}

bool EndsSentence(std::string_view line) {
  constexpr std::string_view kEnds[] = {".", "!", "?", ":", "\"", "”", "’", ")", "]", "。"};
  return std::ranges::any_of(kEnds, [&](auto end) { return line.ends_with(end); });
}

// A PDF does not mark paragraphs, so they are told by the space around their lines.
class Paragraphs {
 public:
  explicit Paragraphs(const Lines& lines) {
    std::vector<float> steps, widths;
    for (size_t i = 1; i < lines.size(); ++i) {
      const float step = lines[i]->box.bottom - lines[i - 1]->box.bottom;
      if (step > lines[i]->box.height() / 2) steps.push_back(step);
    }
    for (const PdfLine* line : lines) widths.push_back(line->box.width());
    step_ = Quantile(steps, 0.4);
    width_ = Quantile(widths, 0.75);
  }

  bool Between(const PdfLine& before, const PdfLine& line) const {
    const float height = line.box.height();
    const float step = line.box.bottom - before.box.bottom;
    const bool beside = std::abs(step) < height / 2 && line.box.left >= before.box.right;
    if (beside || u_islower(static_cast<UChar32>(FirstCharacter(line.text)))) return false;
    if (step > 1.25 * step_ && (step > 1.6 * height || EndsSentence(before.text))) return true;
    const float width = before.box.width();
    const bool indented = step > 0 && line.box.left > before.box.left + height / 2;
    return width < 0.6 * width_ ||
           (EndsSentence(before.text) && (indented || width < 0.85 * width_));
  }

 private:
  float step_, width_;  // Of a usual line.
};

void Write(const PdfLine& line, TextBuilder& out) {
  const std::string_view text = line.text;
  out.SetRecognized(line.recognized);
  size_t at = 0;
  auto mark = line.note_marks.begin();
  const auto write_to = [&](size_t end) {
    for (; mark != line.note_marks.end() && *mark <= end; ++mark) {
      out.Add(text.substr(std::min(at, text.size()), *mark - at));
      out.MarkNote();
      at = *mark;
    }
    out.Add(text.substr(std::min(at, text.size()), end - at));
    at = end;
  };
  for (const PdfLine::Hidden& hidden : line.hidden) {
    write_to(hidden.at);
    out.Add(hidden.text, hidden.visibility);
  }
  write_to(text.npos);
}

class ProseWriter {
 public:
  ProseWriter(const Lines& lines, TextBuilder& out) : ends_(lines), paragraphs_(lines), out_(out) {
    if (!ends_.guesses_much()) return;
    out.Lose(BadInput(
        "it does not say which of its Korean lines end inside a word, so some words may be "
        "joined or divided wrongly. Ask for it as DOCX."));
  }

  // `next` is null after the last line of the body, and of the notes.
  void Add(PdfLine& line, const PdfLine* next) {
    using enum LineEnds::Joint;
    const bool new_note = next != nullptr && next->footnote && next->begins_part;
    const bool ends =
        next == nullptr || new_note || (!line.footnote && paragraphs_.Between(line, *next));
    const LineEnds::Joint joint = ends ? kSpace : ends_.Between(line, *next);
    Replace(line, "\u00AD", "-", Anywhere);
    if (joint == kDividedWord) line.text.pop_back();
    Write(line, out_);
    if (next == nullptr || next->role != line.role || next->begins_part) {
      if (line.role) out_.EndPart(*line.role, part_begin_);
      part_begin_ = out_.here();
    }
    if (ends) out_.EndParagraph();
    if (joint == kSpace) out_.Space();
  }

 private:
  const LineEnds ends_;
  const Paragraphs paragraphs_;
  TextBuilder& out_;
  uint32_t part_begin_ = 0;
};

}  // namespace

void WritePdfPages(std::vector<PdfPage> pages, TextBuilder& out) {
  // Footnotes follow the body, as they do from a word processor's file, so that none cuts a
  // sentence.
  std::vector<PdfLine> notes;
  for (PdfPage& page : pages) {
    for (PdfLine& line : page.lines) {
      if (!line.footnote) continue;
      line.role = Layout::Role::kNote;
      notes.push_back(line);
    }
    std::erase_if(page.lines, [](const PdfLine& line) { return line.footnote; });
  }
  FindPdfParts(pages);
  Lines lines;
  for (PdfPage& page : pages) {
    for (PdfLine& line : page.lines) lines.push_back(&line);
  }
  const size_t body = lines.size();
  for (PdfLine& line : notes) lines.push_back(&line);
  MendLetters(lines);
  ProseWriter writer(lines, out);
  size_t written = 0;
  const auto write = [&](size_t count) {
    for (const size_t end = written + count; written < end;) {
      PdfLine& line = *lines[written++];
      writer.Add(line, written == body || written == lines.size() ? nullptr : lines[written]);
    }
  };
  for (PdfPage& page : pages) {
    write(page.lines.size());
    if (&page == &pages.back()) write(notes.size());
    if (page.pictured_lines) out.pictures().Add({out.here(), *page.pictured_lines});
    out.AddFalseLayer(page.false_layer);
    out.EndPage();
  }
}

}  // namespace nearkin
