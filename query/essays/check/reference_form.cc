#include "query/essays/check/reference_form.h"

#include <algorithm>
#include <string>

namespace nearkin {
namespace {

using Edge = Shape::Edge;

constexpr uint32_t kMostSymbols = 200;  // Twenty authors, and the rest.
constexpr int kMostPieces = 12;
constexpr size_t kLongestFirstField = 14;
// In words that are neither names nor numbers. A piece with more than the first is a title or
// prose.
constexpr int kFewWords = 4, kLongestSubtitle = 14, kLongestTitle = 34;

int Wordiness(std::string_view symbols) { return CountOf(symbols, "wfvx"); }

struct Head {
  uint32_t label = 0;  // The length of "[3]", "12." or "See also" before it.
  uint32_t field = 0;  // Of the names, up to the first mark.
  int points = 0;      // 2 for an author as only references spell one, and 1 for any name.
};

const Patterns kSureAuthors = {
    "{Nf}I.I.",       // Norton P. D.
    "{wf}{wf}?N,I.",  // van der Berg, A.
};

// These count only if they are not part of a sentence.
const Patterns kAuthors = {
    "{Nfm}+,{IA}{.,(&I}",      // Norton, P.
    "{Nf}+{IA}I?{,.(}",        // Norton PD,
    "I.{INf}",                 // P. Norton
    "{Nf}+,{Nm}{NI}*{.:(;&}",  // Norton, Peter.
    "{Nf}+,N{NI}*,&",          // Norton, Peter, and
};

Head ReadHead(std::string_view symbols) {
  Head head;
  // A note's mark, "[3]", "(12)", "See, for example,", "Cf. also" and a stray stop, in that order.
  for (const std::string_view label : {"^+9?", "[9]:?", "(?9{.)}?", "k,fw,", "k.?{fk}?", "."}) {
    head.label += std::max(0, MatchLength(symbols.substr(head.label), label));
  }
  symbols = symbols.substr(head.label, 2 * kLongestFirstField);
  while (head.field < symbols.size() && CountOf(symbols.substr(head.field, 1), ",.:;(\"[") == 0) {
    head.field += symbols.substr(head.field).starts_with("I.") ? 2 : 1;
  }
  const std::string_view field = symbols.substr(0, head.field);
  if (BeginsAs(symbols, kSureAuthors)) {
    head.points = 2;
  } else if (field.size() > kLongestFirstField || CountOf(field, "wv") > 0 ||
             CountOf(field, "x") > 4 || BeginsAs(symbols.substr(head.field), {"{,:;}{wv}"})) {
    head.points = 0;
  } else if (BeginsAs(symbols, kAuthors)) {
    head.points = 2;
  } else {
    head.points = CountOf(field, "NAxb") > 0 || symbols.starts_with('"');
  }
  return head;
}

// Without what prose too has in parentheses: "(Norton, 2008, p. 7)".
std::string WithoutCitations(std::string_view symbols) {
  std::string rest;
  for (size_t open; (open = symbols.find('(')) != symbols.npos;) {
    const size_t close = std::min(symbols.find(')', open), symbols.size() - 1);
    const std::string_view inside = symbols.substr(open, close + 1 - open);
    // "(Leeds: Northgate, 2018)" and "(2nd ed.)" are no citations. "(2008: 7)" and "(p. 7)" are.
    const bool citation = !Holds(inside, {":{NAfx&.}+,Y", "J", "e"}) &&
                          BeginsAs(inside, {"({NAfkwx}", "(Y{,:}p?.?{9R}", "(p.?{9R})"});
    rest += symbols.substr(0, citation ? open : close + 1);
    symbols.remove_prefix(close + 1);
  }
  return rest += symbols;
}

const Patterns kDates = {
    "{,.(:;m}Y{.,;:)(]}",
    "{,.m}Y$",  // (2008)
    "{.,}N+Y{.,}",
    "{.,}N+Y$",  // . Berlin 2008
    "Ym9?;",     // 2008 May 4;
};

bool HasDate(std::string_view symbols) {
  // A year in prose follows a word: "in 2008".
  return BeginsAs(symbols, {"Y{.,;}", "Y$"}) || Holds(symbols, kDates);
}

const Patterns kPublishers = {
    ":{NAJfx&.}+{,;}Y",         // Leeds: Northgate, 2018
    "J{Nfx}*{,;}Y",             // MIT Press, 2008
    ".N{NAf&}*,Y{.,}",          // . Northgate, 2018.
    "{.,}{NA}+,{NAJf}+,Y{.,}",  // . Paris, Seuil, 2018.
    "{.,}N+Y,p",                // . Berlin 2018, S. 7
};

// For the facts of publication.
int FactPoints(std::string_view symbols) {
  if (CountOf(symbols, "Y9RUJeb[:") == 0) return 0;
  const auto sign = [&](int points, Patterns patterns) {
    return Holds(symbols, patterns) ? points : 0;
  };
  return HasDate(symbols) + sign(2, kPublishers) +
         sign(1, {".{NAx,}+:{NAJ&x}{NAJ&xf}*w?."}) +                        // . Leeds: Northgate.
         sign(1, {"9({9R})", "Y;9", "9,p.?9", "9(Y)"}) +                    // A volume: 12(3)
         sign(1, {"{,.:}p.?{9R}", "{,:}{R9}{.;}", "{,:}{R9}$", "{9R}p"}) +  // Pages: , 45-67.
         sign(1, {"U"}) +                                                   // https://example.org
         sign(1, {"r{f:[}*U", "r{f:}*9?m", "r{f:}*Y"}) +                    // Accessed on 4 May
         sign(1, {"J"}) +                                                   // Journal
         sign(1, {"{(,.}e"}) +                                              // (Ed.)
         sign(3, {"{xNw}[{IA}+]{.,&}", "[A&A]", "b"});  // [J]. in Chinese lists; ibid.
}

// A piece ends at a stop, after an address, or with a line that plainly ends an entry.
uint32_t PieceEnd(const Shape& shape, uint32_t begin, uint32_t limit) {
  for (uint32_t at = begin + 1; at < limit; ++at) {
    if (shape.edges[at] == Edge::kParagraph) return at;
    // The line ends in a fact and the next begins with a name, or with "[3]" or "3. Norton".
    if (shape.edges[at] == Edge::kLine && (BeginsAs(shape.From(at - 1, 2), {"{Y9RU)}{Nf[x}"}) ||
                                           BeginsAs(shape.From(at, 3), {"[9]", "9.N"}))) {
      return at;
    }
    if (shape.IsStop(at)) return shape.SentenceEnd(at);
    if (BeginsAs(shape.From(at - 1, 2), {"U{Nfv}"})) return at;
  }
  return limit;
}

ReferenceForm Read(const Shape& shape, uint32_t begin, bool look_ahead);

bool BeginsAnother(const Shape& shape, uint32_t at) {
  const Head head = ReadHead(shape.From(at, kMostSymbols));
  if (shape.edges[at] == Edge::kNone && head.points < 2 && shape.symbols[at] != 'k') return false;
  return (head.points > 0 || head.label > 0) &&
         Read(shape, at, /*look_ahead=*/false).points >= ReferenceForm::kLikely;
}

// Takes piece after piece. Words that are no facts are taken once, as the title, and after that
// only a few, and only if more facts follow.
uint32_t FindEnd(const Shape& shape, uint32_t begin, const Head& head, bool look_ahead) {
  const uint32_t limit = std::min(shape.size(), begin + kMostSymbols);
  uint32_t end = begin;
  bool titled = false, dated = false;
  int waiting = 0, bare_pieces = 0, pieces = 0;
  for (uint32_t at = begin + head.label, next; at < limit && ++pieces <= kMostPieces; at = next) {
    const bool first = end == begin;
    const bool parted = !first && shape.edges[at] == Edge::kParagraph;
    const bool inside = first || (waiting > 0 && shape.edges[at] == Edge::kNone);
    if (!inside && look_ahead && (dated || parted || head.points == 0) && BeginsAnother(shape, at))
      break;
    next = PieceEnd(shape, at, limit);
    const std::string piece = WithoutCitations(shape.Of({at, next}));
    const int words = Wordiness(piece);
    const bool facts = FactPoints(piece) > 0;
    if (words > (titled ? kLongestSubtitle : kLongestTitle)) break;
    if (parted && (waiting > 0 || (titled && words > kFewWords) || head.points == 0)) break;
    const bool name = words <= kFewWords && CountOf(piece, "NAIx") >= CountOf(piece, "wv") &&
                      CountOf(piece, "v") == 0 && (!parted || piece.ends_with('.'));
    if ((titled || parted) && CountOf(piece, "v") > (facts || parted ? 1 : 3)) break;
    if (facts || !titled || (name && waiting == 0 && ++bare_pieces <= 2)) {
      end = next;
      waiting = 0;
    } else if (parted || (waiting += words + 1) > kLongestSubtitle) {
      break;
    }
    // Only authors and a date can come before the title.
    const bool authors = head.points == 2 || (head.points == 1 && CountOf(piece, ",:") == 0);
    titled |= FactPoints(piece) > HasDate(piece) ||
              (first ? !authors || CountOf(piece, "w\"") > 0 || words > 2 * kFewWords
                     : CountOf(piece, "Nwfvx") > 0 && !piece.starts_with('('));
    dated |= HasDate(piece) || CountOf(piece, "Ub") > 0;
  }
  return end;
}

ReferenceForm Read(const Shape& shape, uint32_t begin, bool look_ahead) {
  const Head head = ReadHead(shape.From(begin, kMostSymbols));
  if (head.points == 0 && (head.field > kLongestFirstField || shape.edges[begin] == Edge::kNone))
    return {};
  const uint32_t names = begin + head.label;
  const uint32_t end = FindEnd(shape, begin, head, look_ahead);
  if (end <= names) return {};
  const std::string symbols = WithoutCitations(shape.Of({names, end}));
  const int facts = FactPoints(symbols);
  if (facts == 0) return {};

  int points = head.points + facts + BeginsAs(shape.From(begin, 3), {"[9]"});
  // The year straight after the authors, and a title in quotation marks.
  const bool author_date =
      head.points > 0 &&
      BeginsAs(symbols, {"{NIAfxme&,.;()}+(Y{m9,.}*){.:,NAf\"}", "{NIAfx&,.;}+{.,}Y.{NAf\"}"});
  points += author_date;
  points += Holds(symbols, {"{,.:)}\"{NAfx}"});
  points += Wordiness(symbols) == 0 && CountOf(symbols, "U") > 0;
  // A title may be a sentence, where the form leaves no doubt.
  const int verbs = author_date && head.points == 2 ? 0 : CountOf(symbols, "v");
  points -= (verbs > 0) + (verbs > 2) + (Wordiness(symbols) > kLongestTitle);
  points -= 2 * Holds(symbols, {"({YR}),?{wv}", "(Y)xx?,"});  // "Norton (2008) argues"
  if (head.points == 0)
    points = std::min(points - 1,
                      Wordiness(symbols) > kLongestSubtitle ? ReferenceForm::kLikely : points);
  return {
      {begin, end}, {names, head.points > 0 ? std::min(end, names + head.field) : names}, points};
}

// Spares nearly all prose the patterns: a fact must come before the third verb, and inside a line a
// reference begins with names.
bool MayBeReference(const Shape& shape, uint32_t begin) {
  bool in_names = shape.edges[begin] == Edge::kNone;
  int verbs = 0;
  char before = 0;
  for (const char symbol : shape.From(begin, kMostSymbols)) {
    const bool number = symbol == 'Y' || symbol == '9' || symbol == 'R';
    if (symbol == 'U' || symbol == 'J' || symbol == 'b' ||
        (number && before != 'w' && before != 'f'))
      return true;
    if ((symbol == 'v' && ++verbs > 2) || (in_names && (symbol == 'v' || symbol == 'w'))) break;
    in_names &= symbol != ',' && symbol != '.' && symbol != ':' && symbol != '(' && symbol != '"';
    before = symbol;
  }
  return false;
}

}  // namespace

ReferenceForm ReadReference(const Shape& shape, uint32_t begin) {
  return MayBeReference(shape, begin) ? Read(shape, begin, /*look_ahead=*/true) : ReferenceForm();
}

}  // namespace nearkin
