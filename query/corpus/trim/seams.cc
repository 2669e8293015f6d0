#include "query/corpus/trim/seams.h"

#include <algorithm>
#include <string_view>

#include "core/text/characters.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kLineEnds = "\r\n";

bool IsSpace(UChar32 c) { return u_isUWhiteSpace(c); }
bool Opens(UChar32 c) { return U_GET_GC_MASK(c) & (U_GC_PS_MASK | U_GC_PI_MASK); }
bool Closes(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_PE_MASK | U_GC_PF_MASK)) ||
         u_hasBinaryProperty(c, UCHAR_TERMINAL_PUNCTUATION);
}
// Chinese and Japanese, and their punctuation: no word can grow across them.
bool NeedsNoSpaceAfter(UChar32 c) {
  const CharacterRole role = RoleOf(c, /*symbols=*/false);
  const int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return role != CharacterRole::kLetter && (width == U_EA_WIDE || width == U_EA_FULLWIDTH);
}

// One cut in one string.
class Seam {
 public:
  Seam(std::string_view text, Span part, Span words, Span room)
      : text_(text), part_(part), words_(words), room_(room) {}

  void Append(std::vector<TextCut>& cuts) const {
    const size_t line_before = Text(room_.begin, words_.begin).find_last_of(kLineEnds);
    const size_t line_after = Text(words_.end, room_.end).find_first_of(kLineEnds);
    const bool begins_line = line_before != kNone || room_.begin == part_.begin;
    const bool ends_line = line_after != kNone || room_.end == part_.end;
    if (!begins_line && LeavesSentenceOpen()) return cuts.push_back({{room_.begin, words_.end}});

    // The words with their punctuation. A line's indentation or bullet goes only with all of it.
    Span body;
    body.begin = !begins_line ? SkipSpace(EndOfClinging(room_.begin, words_.begin), words_.begin)
                 : ends_line  ? room_.begin + line_before + 1
                              : StartOfClinging();
    body.end = !ends_line            ? EndOfClinging(words_.end, room_.end)
               : line_after == kNone ? room_.end
                                     : words_.end + line_after;
    const Span before = {Offset(TrimSpaceAfter(Text(room_.begin, body.begin)).end()), body.begin};
    Span after = {body.end, SkipSpace(body.end, room_.end)};
    const bool first = before.begin == part_.begin, last = after.end == part_.end;
    if (ends_line && !last) after.end = after.begin + Text(after).find_last_of(kLineEnds) + 1;

    if (first && last) return cuts.push_back({part_});
    const bool keep_after = !first && (last || Strength(after) > Strength(before));
    if (keep_after) return cuts.push_back({{before.begin, body.end}});
    if (const Span inner = begins_line ? Span{} : BreakWithin(body); inner.size() > 0) {
      cuts.push_back({{before.begin, inner.begin}});
      return cuts.push_back({{inner.end, after.end}});
    }
    const bool touching = !first && before.size() == 0;
    cuts.push_back({{body.begin, after.end},
                    touching && !NeedsNoSpaceAfter(LastCodePoint(Text(0, body.begin)))});
  }

 private:
  std::string_view Text(size_t begin, size_t end) const { return text_.substr(begin, end - begin); }
  std::string_view Text(Span span) const { return Text(span.begin, span.end); }
  uint32_t Offset(std::string_view::iterator at) const { return at - text_.begin(); }
  uint32_t SkipSpace(size_t begin, size_t end) const {
    return Offset(TrimSpaceBefore(Text(begin, end)).begin());
  }

  // Of white space: none, some, a line end, a blank line and so on.
  size_t Strength(Span space) const {
    const std::string_view text = Text(space);
    return !text.empty() + std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
  }

  // Whether the cut takes the end of a sentence and leaves its start, which then gets the stop.
  bool LeavesSentenceOpen() const {
    return SkipSpace(room_.begin, words_.begin) == words_.begin &&
           u_hasBinaryProperty(FirstCodePoint(Text(words_.end, room_.end)), UCHAR_S_TERM);
  }

  // Where the punctuation of a word ends, in the gap between it and the next word of its line.
  uint32_t EndOfClinging(size_t begin, size_t end) const {
    const std::string_view gap = Text(begin, end);
    size_t at = 0, first_opening = gap.size();
    for (size_t next = 0; at < gap.size(); at = next) {
      const UChar32 c = NextCodePoint(gap, next);
      if (IsSpace(c)) break;
      if (Opens(c)) first_opening = std::min(first_opening, at);
    }
    if (at == gap.size()) return begin + first_opening;
    // French sets marks off with a space: "Vraiment ? Oui".
    for (size_t next = at; next < gap.size();) {
      const UChar32 c = NextCodePoint(gap, next);
      if (IsSpace(c)) continue;
      if (!Closes(c)) break;
      if (IsSpace(FirstCodePoint(gap, next))) at = next;
    }
    return begin + at;
  }

  uint32_t StartOfClinging() const {
    size_t begin = words_.begin;
    for (size_t at = begin; at > room_.begin && !IsSpace(PreviousCodePoint(text_, at));) begin = at;
    return begin;
  }

  // A blank line, or else a line end, so that two paragraphs do not become one. It may be empty.
  Span BreakWithin(Span body) const {
    const std::string_view text = Text(body);
    for (const std::string_view wanted : {"\n\n", "\r\n\r\n", "\r\n", "\n"}) {
      if (const size_t at = text.find(wanted); at != kNone)
        return {Offset(text.begin() + at), Offset(text.begin() + at + wanted.size())};
    }
    return {};
  }

  std::string_view text_;
  Span part_;
  Span words_;
  Span room_;
};

}  // namespace

void AppendCuts(const Document& document, Span words, Span room, std::vector<TextCut>& cuts) {
  const std::string_view text = document.text;
  if (document.parts.empty())
    return Seam(text, {0, static_cast<uint32_t>(text.size())}, words, room).Append(cuts);
  auto part = std::ranges::upper_bound(document.parts, words.begin, {},
                                       [](const TextPart& each) { return each.span.end; });
  for (; part != document.parts.end() && part->span.begin < words.end; ++part) {
    const auto within = [&](Span span) {
      return Span{std::max(span.begin, part->span.begin), std::min(span.end, part->span.end)};
    };
    Seam(text, part->span, within(words), within(room)).Append(cuts);
  }
}

}  // namespace nearkin
