// A text with each word reduced to its kind, so that references, citations and cover pages can be
// told by their form in any language. "Norton, P. D. (2008). Fighting traffic." is "N,I.I.(Y).Nw.".
//
//   Words                                    Parts of references
//   N  capitalised                           Y  a year, or "n.d."
//   I  an initial                            9  another number
//   A  "MIT", or a code such as "HIS101"     R  a range of numbers
//   w  in lower case                         m  a month
//   f  a function word                       p  "p." or "vol." before a number
//   v  one that prose has and titles         e  "ed.", "trans."
//      seldom: "was", "she"                  k  "see", "cf."
//   x  of a script without case, or          b  "ibid."
//      two Han characters                    &  "and", "et al."
//                                            J  "Press", "Journal"
//   Marks, of any script                     r  "retrieved", "accessed"
//   . , : ; ( ) [ ] "                        U  an address or an ISBN
//   "." is also "?" and "!"                  ^  a note's mark
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/formats/document.h"
#include "query/essays/align/wording.h"

namespace nearkin {

struct Shape {
  enum class Edge : uint8_t { kNone, kLine, kParagraph };

  // A part of `layout` begins and ends as a paragraph does, whatever the text has there.
  Shape(std::string_view text, const Wording& wording, const Layout& layout);

  uint32_t size() const { return static_cast<uint32_t>(symbols.size()); }
  // At most `count` symbols from `at` on.
  std::string_view From(uint32_t at, size_t count) const {
    return std::string_view(symbols).substr(at, count);
  }
  std::string_view Of(Span range) const { return From(range.begin, range.size()); }
  Span Words(Span range) const { return {words[range.begin], words[range.end]}; }
  // The symbol of a word.
  uint32_t SymbolOf(uint32_t word) const;

  // Whether this is a full stop, and not the dot of an abbreviation.
  bool IsStop(uint32_t at) const;
  // The place after the next stop and the marks that close with it, or else the paragraph's end.
  uint32_t SentenceEnd(uint32_t from) const;
  // Where the next edge of at least that kind is.
  uint32_t NextEdge(uint32_t from, Edge least) const;

  std::string symbols;
  // These have one more element, for the end.
  std::vector<uint32_t> words;  // The first word at or after each symbol.
  std::vector<Edge> edges;      // Before each symbol.
};

// A pattern is a regular expression over symbols, in which only these are special: braces hold a
// set, "?", "*" and "+" repeat, and "$" is the end. So "(", "[" and "." are the text's own marks:
//
//   {,:}p.?{9R}   a comma or a colon, "p", maybe a dot, and a number or a range, as in ", pp. 7-9"
//
// Give these only short stretches of symbols.

using Patterns = std::initializer_list<std::string_view>;

// The length of the longest match at the start of `symbols`, or -1.
int MatchLength(std::string_view symbols, std::string_view pattern);
bool BeginsAs(std::string_view symbols, Patterns patterns);
bool Holds(std::string_view symbols, Patterns patterns);
// How many of `symbols` are one of `kinds`.
int CountOf(std::string_view symbols, std::string_view kinds);

}  // namespace nearkin
