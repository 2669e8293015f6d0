#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "indexer/input/formats/pdf/page.h"

namespace nearkin {
namespace {

using Lines = std::vector<PdfLine*>;

// Replaces `from` wherever `wanted(text, begin, end)` holds, and keeps the places of hidden text.
template <typename Wanted>
void Replace(PdfLine& line, std::string_view from, std::string_view to, Wanted wanted) {
  if (line.text.find(from) == std::string::npos) return;
  const std::string old = std::exchange(line.text, {});
  auto hidden = line.hidden.begin();
  for (size_t at = 0;;) {
    for (; hidden != line.hidden.end() && hidden->at <= at; ++hidden) hidden->at = line.text.size();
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

void MendLigatures(const Lines& lines) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr Pair kLigatures[] = {{"ﬀ", "ff"},  {"ﬁ", "fi"}, {"ﬂ", "fl"}, {"ﬃ", "ffi"},
                                 {"ﬄ", "ffl"}, {"ﬅ", "st"}, {"ﬆ", "st"}};
  // Calibri's ligatures come out as the letters that have the numbers of their glyphs.
  constexpr Pair kGlyphs[] = {{"Ɵ", "ti"}, {"Ʃ", "tt"}, {"ƫ", "tti"}, {"ƞ", "tf"}};
  const char ti = StandInForTi(lines);
  for (PdfLine* line : lines) {
    for (const auto& [from, to] : kLigatures)
      Replace(*line, from, to, [](auto&&...) { return true; });
    for (const auto& [from, to] : kGlyphs) Replace(*line, from, to, BesideLower);
    Replace(*line, "Ō", "ft", AfterLower);
    if (ti == 0) continue;
    Replace(*line, {&ti, 1}, "ti", [](const std::string& text, size_t begin, size_t end) {
      return AfterLower(text, begin, end) && absl::ascii_islower(text[end]);
    });
  }
}

bool InWord(char c) { return absl::ascii_isalpha(c) || !absl::ascii_isascii(c) || c == '-'; }

std::string Lower(std::string text) {
  absl::AsciiStrToLower(&text);
  return text;
}

std::string FirstWord(const std::string& text) {
  return Lower({text.begin(), std::ranges::find_if_not(text, InWord)});
}

UChar32 FirstCharacter(const std::string& text) {
  size_t at = 0;
  UChar32 first = 0;
  if (!text.empty()) U8_NEXT(reinterpret_cast<const uint8_t*>(text.data()), at, text.size(), first);
  return first;
}

// Whether it begins in a script that has no spaces, where a line may end inside a word.
bool IsUnspaced(const std::string& line) {
  const int kind = u_getIntPropertyValue(FirstCharacter(line), UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT;
}

// Tells the hyphen of "well-/known" from that of "exam-/ple" by the document's other words.
class Hyphens {
 public:
  explicit Hyphens(const Lines& lines) {
    if (std::ranges::none_of(lines, [](PdfLine* line) { return Divided(line->text); })) return;
    bool continued = false;
    for (const PdfLine* line : lines) {
      const std::string& text = line->text;
      for (auto at = text.begin(); (at = std::find_if(at, text.end(), InWord)) != text.end();) {
        const auto begin = std::exchange(at, std::find_if_not(at, text.end(), InWord));
        if (!continued || begin != text.begin()) words_.insert(Lower({begin, at}));
      }
      continued = Divided(text);
    }
  }

  static bool Divided(const std::string& line) {
    return line.size() > 1 && line.back() == '-' && line.end()[-2] != ' ';
  }

  bool Belongs(const std::string& line, const std::string& next) const {
    constexpr std::string_view kPrefixes[] = {"self", "well", "non",  "half", "cross",
                                              "so",   "long", "high", "low"};
    const std::string head =
        Lower({std::find_if_not(line.rbegin(), line.rend(), InWord).base(), line.end() - 1});
    const std::string tail = FirstWord(next);
    if (head.empty() || tail.empty()) return true;
    if (words_.contains(head + tail)) return false;
    if (words_.contains(head + "-" + tail) || u_isupper(FirstCharacter(next))) return true;
    return (words_.contains(head) && words_.contains(tail)) ||
           (tail.size() > 4 && std::ranges::count(kPrefixes, head) > 0);
  }

 private:
  absl::flat_hash_set<std::string> words_;
};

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
    for (const PdfLine* line : lines) widths.push_back(line->box.right - line->box.left);
    step_ = Quantile(steps, 0.4);
    width_ = Quantile(widths, 0.75);
  }

  bool Between(const PdfLine& before, const PdfLine& line) const {
    const float height = line.box.height();
    const float step = line.box.bottom - before.box.bottom;
    const bool beside = std::abs(step) < height / 2 && line.box.left >= before.box.right;
    if (beside || u_islower(FirstCharacter(line.text))) return false;
    if (step > 1.25 * step_ && (step > 1.6 * height || EndsSentence(before.text))) return true;
    const float width = before.box.right - before.box.left;
    const bool indented = step > 0 && line.box.left > before.box.left + height / 2;
    return width < 0.6 * width_ ||
           (EndsSentence(before.text) && (indented || width < 0.85 * width_));
  }

 private:
  static float Quantile(std::vector<float>& values, double share) {
    if (values.empty()) return 0;
    const auto nth = values.begin() + static_cast<size_t>(share * values.size());
    std::ranges::nth_element(values, nth);
    return *nth;
  }

  float step_, width_;  // Of a usual line.
};

void Write(const PdfLine& line, TextBuilder& out) {
  const std::string_view text = line.text;
  out.SetRecognized(line.recognized);
  size_t at = 0;
  for (const PdfLine::Hidden& hidden : line.hidden) {
    const size_t end = std::min(hidden.at, text.size());
    out.Add(text.substr(at, end - at));
    out.Add(hidden.text, hidden.visibility);
    at = end;
  }
  out.Add(text.substr(at));
}

}  // namespace

void WritePdfPages(std::vector<PdfPage> pages, TextBuilder& out) {
  FindPdfParts(pages);
  Lines lines;
  for (PdfPage& page : pages) {
    for (PdfLine& line : page.lines) lines.push_back(&line);
  }
  MendLigatures(lines);
  for (PdfLine* line : lines) {
    for (const std::string_view hyphen : {"\u00AD", "\u2010"}) {
      Replace(*line, hyphen, "-",
              [](const std::string& text, size_t, size_t end) { return end == text.size(); });
    }
  }
  const Hyphens hyphens(lines);
  const Paragraphs paragraphs(lines);
  size_t following = 1;
  uint32_t part_begin = 0;
  for (PdfPage& page : pages) {
    for (PdfLine& line : page.lines) {
      const PdfLine* next = following < lines.size() ? lines[following++] : nullptr;
      const bool ends = next == nullptr || paragraphs.Between(line, *next);
      const bool divided = !ends && Hyphens::Divided(line.text);
      if (divided && !hyphens.Belongs(line.text, next->text)) line.text.pop_back();
      Write(line, out);
      if (next == nullptr || next->role != line.role || next->begins_part) {
        if (line.role) out.EndPart(*line.role, part_begin);
        part_begin = out.here();
      }
      if (ends) {
        out.EndParagraph();
      } else if (!divided && !(IsUnspaced(line.text) && IsUnspaced(next->text))) {
        out.Space();
      }
    }
    if (page.pictured_lines) out.pictures().Add({out.here(), *page.pictured_lines});
    out.AddFalseLayer(page.false_layer);
    out.EndPage();
  }
}

}  // namespace nearkin
