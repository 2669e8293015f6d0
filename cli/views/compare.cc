#include "service/jobs/compare.h"

#include <algorithm>

#include "cli/formatting.h"
#include "cli/views/views.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// Without --full, a longer passage is shown by its two ends.
constexpr size_t kShownBytes = 900;

// Fills lines of the terminal with words, the shared ones in colour.
class Paragraph {
 public:
  Paragraph(char side, size_t width, bool colour)
      : out_(fmt::format("  {}  ", side)), width_(width), colour_(colour) {}

  void Add(std::string_view text, bool shared) {
    constexpr std::string_view kSpaces = " \t\r\n\f";
    while (!text.empty()) {
      // Text without spaces is broken anywhere.
      const std::string_view word = Truncate(text.substr(0, text.find_first_of(kSpaces)), kPiece);
      text.remove_prefix(std::max<size_t>(word.size(), 1));
      if (word.empty()) {
        space_ = true;
        continue;
      }
      const std::string shown = Printable(word);
      const size_t columns = DisplayWidth(shown);
      if (column_ + 1 + columns > width_ && (space_ || word.size() > kPiece / 2)) {
        out_ += "\n" + std::string(kIndent, ' ');
        column_ = kIndent;
      } else if (space_) {
        out_ += ' ';
        ++column_;
      }
      out_ += colour_ && shared ? "\x1b[1;33m" + shown + "\x1b[0m" : shown;
      column_ += columns;
      space_ = false;
    }
  }

  std::string Finish() const { return out_ + "\n"; }

 private:
  static constexpr size_t kIndent = 5;
  static constexpr size_t kPiece = 36;

  std::string out_;
  size_t width_;
  bool colour_;
  size_t column_ = kIndent;
  bool space_ = false;
};

std::string Show(char side, std::string_view text, Span span, std::span<const Span> lacking,
                 const Display& display) {
  Paragraph paragraph(side, std::clamp(display.width - 2, 40, 100), display.colour);
  const auto add = [&](Span part) {
    uint32_t at = part.begin;
    for (const Span own : lacking) {
      if (Common(own, part) == 0) continue;
      const uint32_t begin = std::max(at, own.begin);
      paragraph.Add(text.substr(at, begin - at), true);
      at = std::min(own.end, part.end);
      paragraph.Add(text.substr(begin, at - begin), false);
    }
    paragraph.Add(text.substr(at, part.end - at), true);
  };
  if (display.full || span.size() <= kShownBytes) {
    add(span);
  } else {
    // The end of a word nearby, or else of a character.
    const auto cut = [&](size_t at) {
      const size_t space = text.substr(at, 30).find(' ');
      return static_cast<uint32_t>(space != text.npos ? at + space : Truncate(text, at).size());
    };
    add({span.begin, cut(span.begin + kShownBytes / 2)});
    paragraph.Add(" [...] ", false);
    add({cut(span.end - kShownBytes / 3), span.end});
  }
  return paragraph.Finish();
}

}  // namespace

std::string Describe(const ComparedPair& pair, const Display& display) {
  const Comparison& comparison = pair.comparison;
  uint64_t words = 0;
  for (const Passage& passage : comparison.passages) words += passage.a_words.size();
  std::string out = fmt::format(
      "A  {} ({})\nB  {} ({})\nJaccard {:.3f}, cosine {:.3f}, containment of A in B {:.3f}\n"
      "{}, with {} of A\n",
      Printable(pair.a.id), Plural(comparison.a_words, "word"), Printable(pair.b.id),
      Plural(comparison.b_words, "word"), comparison.jaccard, comparison.cosine,
      comparison.containment, Plural(comparison.passages.size(), "shared passage"),
      Plural(words, "word"));
  if (comparison.meaning_words) {
    out += fmt::format("{} by meaning, with {} more\n", Plural(comparison.leads.size(), "lead"),
                       Plural(*comparison.meaning_words, "word"));
  }
  const CodePointOffsets a(pair.a.text);
  const CodePointOffsets b(pair.b.text);
  size_t number = 0;
  for (const Passage& passage : comparison.passages) {
    out += fmt::format("\n{}. {}, {}: characters {}-{} of A, {}-{} of B\n", ++number,
                       Name(passage.kind), Plural(passage.a_words.size(), "word"),
                       a(passage.a.begin), a(passage.a.end), b(passage.b.begin), b(passage.b.end));
    const Difference difference = display.colour ? pair.comparer.Differ(passage) : Difference{};
    out += Show('A', pair.a.text, passage.a, difference.a, display);
    out += Show('B', pair.b.text, passage.b, difference.b, display);
  }
  for (const Lead& lead : comparison.leads) {
    out += fmt::format("\n{}. {}, a lead to read: characters {}-{} of A, {}-{} of B\n", ++number,
                       Name(lead.kind), a(lead.a.begin), a(lead.a.end), b(lead.b.begin),
                       b(lead.b.end));
    for (const SentencePair& sentences : lead.sentences) {
      out += Show('A', pair.a.text, sentences.a, {&sentences.a, 1}, display);
      out += Show('B', pair.b.text, sentences.b, {&sentences.b, 1}, display);
    }
  }
  if (!comparison.leads.empty()) out += fmt::format("\n{}", kDoubtOfLeads);
  return display.first ? out : "\n" + out;
}

}  // namespace nearkin
