#include "query/essays/check/cover.h"

#include <algorithm>

#include "query/essays/check/word_list.h"

namespace nearkin {
namespace {

constexpr uint32_t kMostCoverWords = 100;
constexpr uint32_t kLongestLine = 24;
constexpr int kMostTitles = 3;  // Lines in lower case: the title, a subtitle and the degree.
constexpr uint32_t kLongestDeclaration = 200;

const Patterns kLabelsAndNames = {
    "{NAfx}{NAfwx}?{NAfwx}?.?:{NAIfwx9Ym}",  // Student number: 4711
    "f?{NI.}{NI.}{NI.}?{NI.}?{NI.}?$",       // Ann B. Example
    "xx?$",                                  // 李安
};

bool IsDetail(std::string_view line) {
  return BeginsAs(line, kLabelsAndNames) ||
         Holds(line, {"Y$", "Y.$", "m9", "9m", "Y9", "{NA}9"});  // 4 May 2026; History 101
}

uint32_t TitleBlockEnd(const Shape& shape, uint32_t second_page) {
  uint32_t end = 0;
  int details = 0, titles = 0;
  bool numbered = false;
  for (uint32_t at = 0, next; at < shape.size(); at = next) {
    next = shape.NextEdge(at, Shape::Edge::kLine);
    const std::string_view line = shape.Of({at, next});
    const Span words = shape.Words({at, next});
    if (words.size() > kLongestLine || words.end > std::min(kMostCoverWords, second_page)) break;
    const bool wordy = CountOf(line, "wv") > 1 + CountOf(line, ":Y") || CountOf(line, "x") > 8;
    // A sentence, or an answer with its number. A title may be a question, if it comes first.
    if ((at > 0 && Holds(line, {"{wvx}.", "{wvx},$", "v"})) || BeginsAs(line, {"9{.)}{Nfwvx}"}))
      break;
    if (wordy && ++titles > kMostTitles) break;
    if (!wordy && IsDetail(line)) {
      ++details;
      numbered |= CountOf(line, "9Y") > 0;
      end = words.end;
    }
  }
  // Two short lines may be any heading and subheading, unless one has a date or a number.
  return details >= 3 || (details == 2 && numbered) ? end : 0;
}

// It opens with the formula, and each of its sentences is about the work's being one's own.
Span DeclarationAt(const Shape& shape, const Wording& wording, uint32_t at) {
  static const WordList speaker("i we ich wir je nous ik declaro dichiaro");
  static const WordList verb(
      "declare certify confirm affirm pledge hereby erkläre versichere erklären déclare certifie "
      "atteste declaro dichiaro verklaar");
  static const WordList matter(
      "own work plagiarism sources acknowledged submitted assignment assessment misconduct "
      "regulations academic integrity cited referenced unauthorized unauthorised aid honor honour "
      "essay thesis dissertation original policy arbeit selbstständig selbständig quellen "
      "hilfsmittel verfasst kenntlich stellen entnommen travail mémoire plagiat personnel citées "
      "honneur trabajo autoría fuentes plagio citadas lavoro fonti werk eigen bronnen");
  constexpr uint32_t kFormula = 10, kWordsPerMatter = 16;
  const uint32_t begin = shape.words[at];
  const Span formula = {begin, std::min(begin + kFormula, wording.size())};
  Span found = {begin, begin};
  if (verb.CountIn(wording, formula) == 0 || speaker.CountIn(wording, formula) == 0) return found;
  for (uint32_t next; at < shape.size(); at = next) {
    next = shape.SentenceEnd(at);
    const Span sentence = shape.Words({at, next});
    const uint32_t matters = matter.CountIn(wording, sentence);
    if (matters < 2 || matters * kWordsPerMatter < sentence.size()) break;
    if (sentence.end - begin > kLongestDeclaration) break;
    found.end = sentence.end;
  }
  return found;
}

}  // namespace

std::vector<Span> FindCover(const Shape& shape, const Wording& wording, uint32_t second_page) {
  std::vector<Span> found;
  uint32_t end = TitleBlockEnd(shape, second_page);
  if (end > 0) found.push_back({0, end});
  for (uint32_t at = 0; at < shape.size(); at = shape.NextEdge(at, Shape::Edge::kLine)) {
    const uint32_t word = shape.words[at];
    if (word < end || (word > kMostCoverWords && word + kLongestDeclaration < wording.size()))
      continue;
    if (const Span declaration = DeclarationAt(shape, wording, at); declaration.size() > 0) {
      found.push_back(declaration);
      end = declaration.end;
    }
  }
  return found;
}

}  // namespace nearkin
