#include "query/essays/check/quotations.h"

#include <algorithm>
#include <optional>

namespace nearkin {
namespace {

using Edge = Shape::Edge;

// In symbols. A citation further from a quotation is of something else.
constexpr uint32_t kReach = 60;
constexpr uint32_t kLongestCitation = 24;
constexpr int kMostPlainParagraphs = 3;

const Patterns kCitations = {
    "^",                                  // A note's mark.
    "U",                                  // An address.
    "[{9R}{9R,;p.}*]",                    // [3, p. 7]
    "(Y",                                 // Norton (2008)
    "({NAIfkx&,.;\"}*{NAx,.\"}Y",         // (Norton, 2008)
    "(b",                                 // (ibid.)
    "({NAIfkx&,.\"}*p.?{9R}",             // (Norton, p. 7)
    "({NAx\"}{NAIfx&,.\"}*{9R}{9Rp,}*)",  // (Norton 7)
    "(x{9R}p",                            // (第7页)
};

// The page is what tells the citation of a quotation from that of an idea: "p. 7", "2008: 7)".
bool HasPage(std::string_view symbols) {
  return Holds(symbols, {"p.?{9R}", "Y{,:}{9R})", "{9R}p"});
}

// As in "Norton (2008)" and "Norton et al. (2008)".
bool HasAuthorAndYear(std::string_view symbols) { return Holds(symbols, {"{N&.}(Y"}); }

// Spans are in symbols.
class QuotationFinder {
 public:
  QuotationFinder(const Shape& shape, const Wording& wording, const QuotationSigns& signs)
      : shape_(shape), wording_(wording), signs_(signs) {}

  Span Symbols(Span words) const {
    return {shape_.SymbolOf(words.begin), shape_.SymbolOf(words.end - 1) + 1};
  }

  bool IsMarkedCited(Span quotation) const {
    const Span lead = LeadIn(quotation.begin);
    if (Cites(lead) || Cites(Tail(quotation.end))) return true;
    // A bare page, as in "(7)", or a note's number before the next sentence.
    if (BeginsAs(shape_.From(quotation.end, kLongestCitation), {"{.,\"}*({9R,}+)", "{.,\"}*9{Nf}"}))
      return true;
    // "Norton (2008) disagrees. “Streets were for people.”"
    if (shape_.Words(lead).size() > 0 || shape_.edges[lead.begin] == Edge::kParagraph) return false;
    const std::string_view before = shape_.Of(LeadIn(lead.begin));
    return CountOf(before, "\"") == 0 && HasAuthorAndYear(before);
  }

  bool IsBlockCited(Span block) const {
    block.end = ParagraphEnd(block.end - 1);
    const Span lead = LeadIn(block.begin);
    const bool introduces =
        !Holds(shape_.Of(lead), {".{\"^}*$"}) || HasAuthorAndYear(shape_.Of(lead));
    return (introduces && Cites(lead)) || IsClosedByCitation(block) || HasAttribution(block.end);
  }

  // Plain text keeps no indent, and a block is then known by a colon before it and a citation that
  // only a quotation has: one with a page, or one that follows the last stop.
  std::optional<Span> BlockAfterColon(uint32_t begin) const {
    const Span lead = LeadIn(begin);
    const bool named = Cites(lead) || CountOf(shape_.Of(lead).substr(1), "N") > 0;
    uint32_t end = begin;
    for (int count = 0; count < kMostPlainParagraphs && end < shape_.size(); ++count) {
      end = PlainParagraphEnd(end);
      const std::string_view close = shape_.Of(Last({begin, end}));
      // It ends as "night. (Norton 7)", as "night.3" or "night.[3]", or as "night (p. 7)."
      const bool after_stop = Holds(close, {".\"?({NAIfkxbYp9R&,.:;}*{NbY9R}{p.}*).?$"});
      const bool noted =
          named && count == 0 && Holds(close, {".^9?$", ".^+9?^$", ".[9]$", "{wx}.9$"});
      const bool paged = count == 0 && HasPage(close) && Holds(close, {").?$"});
      if (after_stop || noted || paged) return Span{begin, end};
      if (close.ends_with(':') || Holds(close, {"{)]^}.?$"})) break;
    }
    if (Cites(lead) && HasPage(shape_.Of(lead))) return Span{begin, PlainParagraphEnd(begin)};
    return std::nullopt;
  }

 private:
  static Span Last(Span range) {
    return {range.end - std::min(range.size(), kLongestCitation), range.end};
  }
  uint32_t ParagraphEnd(uint32_t at) const {
    uint32_t end = at + 1;
    while (shape_.edges[end] == Edge::kNone && end - at < kLongestCitation) ++end;
    return end;
  }
  // Lines may be paragraphs, or wrapped. One that ends as a sentence does is taken for a paragraph.
  uint32_t PlainParagraphEnd(uint32_t at) const {
    do {
      at = shape_.NextEdge(at, Edge::kLine);
    } while (shape_.edges[at] == Edge::kLine &&
             (CountOf(shape_.From(at - 1, 1), ".):]^9") == 0 || shape_.symbols[at] == '('));
    return at;
  }

  // The sentence that runs up to `end`.
  Span LeadIn(uint32_t end) const {
    uint32_t begin = end;
    while (begin > 0 && end - begin < kReach && CountOf(shape_.From(begin - 1, 1), "\"[(") > 0)
      --begin;
    const bool own_sentence = begin > 0 && shape_.edges[begin] != Edge::kParagraph &&
                              shape_.IsStop(begin - 1) && begin < end;
    if (own_sentence) return {begin, end};
    for (int open = 0; begin > 0 && end - begin < kReach;) {
      const bool inner = shape_.Words({begin, end}).size() > 0;
      if (inner &&
          (shape_.edges[begin] == Edge::kParagraph || (open == 0 && shape_.IsStop(begin - 1))))
        break;
      const char symbol = shape_.symbols[--begin];
      open += (symbol == ')') - (symbol == '(' && open > 0);
    }
    // What closes the sentence before is not part of this one.
    const int closing = MatchLength(shape_.Of({begin, end}), "\"?^*");
    return {shape_.edges[begin] == Edge::kParagraph ? begin : begin + closing, end};
  }

  // The rest of the sentence from `begin` on, with a parenthesis that follows its stop.
  Span Tail(uint32_t begin) const {
    uint32_t end = begin;
    int open = 0;
    bool stopped = false;
    for (; end < shape_.size() && end - begin < kReach; ++end) {
      const char symbol = shape_.symbols[end];
      if (symbol != '(' && shape_.edges[end] == Edge::kParagraph) break;
      if (stopped && open == 0 && CountOf({&symbol, 1}, "\"([^") == 0) break;
      open += (symbol == '(' || symbol == '[') - ((symbol == ')' || symbol == ']') && open > 0);
      stopped |= open == 0 && shape_.IsStop(end);
    }
    return {begin, end};
  }

  bool Cites(Span range) const {
    if (Holds(shape_.Of(range), kCitations)) return true;
    const Span words = shape_.Words(range);
    const auto link = std::ranges::upper_bound(signs_.links, words.begin, {}, &Span::end);
    if (link != signs_.links.end() && link->begin < words.end) return true;
    for (uint32_t at = range.begin; at < range.end; ++at) {
      if (shape_.symbols[at] == 'N' &&
          std::ranges::binary_search(signs_.authors, wording_.words[shape_.words[at]])) {
        return true;
      }
    }
    return false;
  }

  bool IsClosedByCitation(Span block) const {
    const Span close = Last(block);
    const std::string_view symbols = shape_.Of(close);
    // It ends in a note's mark, an address, ". (7)" or ".3".
    if (Holds(symbols, {"^{9.\"]}*$", "U{).}*$", ".\"?({9R,}+).?$", ".\"?9$"})) return true;
    const size_t open = symbols.find_last_of("([");
    return open != symbols.npos && Holds(symbols, {"{)]}{.\"}*$"}) &&
           Cites({close.begin + static_cast<uint32_t>(open), close.end});
  }

  // A line of its own below a block, such as "Norton (2008, p. 7)".
  bool HasAttribution(uint32_t begin) const {
    if (begin == shape_.size()) return false;
    const Span line = {begin, shape_.NextEdge(begin, Edge::kLine)};
    return line.size() <= kLongestCitation && CountOf(shape_.Of(line), "wv") <= 2 && Cites(line);
  }

  const Shape& shape_;
  const Wording& wording_;
  const QuotationSigns& signs_;
};

}  // namespace

std::vector<Structure::Quotation> FindQuotations(const Shape& shape, const Wording& wording,
                                                 const QuotationSigns& signs) {
  const QuotationFinder finder(shape, wording, signs);
  std::vector<Structure::Quotation> found;
  for (const Span words : signs.blocks) {
    if (finder.IsBlockCited(finder.Symbols(words))) found.push_back({words, true, true});
  }
  for (uint32_t at = 1; at < shape.size(); ++at) {
    if (shape.edges[at] == Edge::kNone || shape.symbols[at - 1] != ':' || shape.symbols[at] == '"')
      continue;
    // Where the file shows a block, that says where it ends.
    if (AnyHolds(signs.blocks, shape.words[at])) continue;
    if (const std::optional<Span> block = finder.BlockAfterColon(at)) {
      found.push_back({shape.Words(*block), true, true});
      at = block->end - 1;
    }
  }
  for (const Span words : signs.marked) {
    found.push_back({words, false, finder.IsMarkedCited(finder.Symbols(words))});
  }
  std::ranges::stable_sort(found, {}, [](auto& quotation) { return quotation.span.begin; });
  uint32_t end = 0;
  std::erase_if(found, [&](const Structure::Quotation& quotation) {
    if (quotation.span.begin < end || quotation.span.size() == 0) return true;
    end = quotation.span.end;
    return false;
  });
  return found;
}

}  // namespace nearkin
