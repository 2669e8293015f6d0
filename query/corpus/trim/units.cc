#include "query/corpus/trim/units.h"

#include <algorithm>

#include "core/text/code_points.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// Splitting sentences is slow, so only the text near a doubtful gap is split. Whether a line was
// wrapped depends on its length, so before a line end that is more than any wrapped line has.
constexpr uint32_t kBytesBefore = 36;
constexpr uint32_t kBytesBeforeLineEnd = 400;
constexpr uint32_t kBytesAfter = 12;

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// No language ends a sentence with a letter, or with ASCII other than these.
bool MayEndUnit(UChar32 c) {
  if (c < 0x80) return c == '.' || c == '!' || c == '?' || c == '\n' || c == '\r';
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) == 0;
}

// The offset of the first character that may end a unit, or the text's size.
uint32_t FirstPossibleEnd(std::string_view text) {
  size_t at = 0;
  for (size_t next = 0; at < text.size() && !MayEndUnit(NextCodePoint(text, next));) at = next;
  return at;
}

// That of the last, or 0.
uint32_t LastPossibleEnd(std::string_view text) {
  size_t at = text.size();
  while (at > 0 && !MayEndUnit(PreviousCodePoint(text, at))) {
  }
  return at;
}

}  // namespace

// A sentence may have millions of words, so each step goes by bytes to the next place where a unit
// may end. It passes at most as many words as bytes, which keeps the search for that word near.
Span UnitFinder::WholeUnits(std::string_view text, uint32_t word_count, Span repeated) {
  auto [begin, end] = repeated;
  const Span bytes = words_.source(repeated);
  while (begin > 0 && begin < end && !Begins(text, begin)) {
    const uint32_t from = words_.source(begin++).begin;
    if (unit_ == TrimUnit::kWord) continue;
    const uint32_t ahead = FirstPossibleEnd(text.substr(from, bytes.end - from));
    begin = words_.FirstWordAfter(from + ahead, {begin, std::min(end, begin + ahead)});
  }
  while (end < word_count && begin < end && !Begins(text, end)) {
    const uint32_t from = words_.source(--end).begin;
    if (unit_ == TrimUnit::kWord) continue;
    const uint32_t to = bytes.begin + LastPossibleEnd(text.substr(bytes.begin, from - bytes.begin));
    end = words_.FirstWordAfter(to, {end - std::min(end - begin, from - to), end});
  }
  return {begin, end};
}

bool UnitFinder::Begins(std::string_view text, uint32_t word) {
  const Span gap = {words_.source(word - 1).end, words_.source(word).begin};
  if (gap.begin > gap.end) return false;  // One character, such as ½, is several words.
  const std::string_view between = text.substr(gap.begin, gap.size());
  switch (unit_) {
    case TrimUnit::kWord:
      return true;
    case TrimUnit::kLine:
      return std::ranges::any_of(between, IsLineEnd);
    case TrimUnit::kSentence:
      break;
  }
  if (FirstPossibleEnd(between) == between.size()) return false;
  return between.find("\n\n") != std::string_view::npos || BeginsSentence(text, gap);
}

bool UnitFinder::BeginsSentence(std::string_view text, Span gap) {
  const bool ends_line = std::ranges::any_of(text.substr(gap.begin, gap.size()), IsLineEnd);
  uint32_t from = gap.begin - std::min(gap.begin, ends_line ? kBytesBeforeLineEnd : kBytesBefore);
  if (ends_line) from += text.substr(from, gap.begin - from).rfind('\n') + 1;
  while (IsContinuationByte(text[from])) ++from;
  const std::string_view near = Truncate(text.substr(from), gap.end - from + kBytesAfter);
  if (!splitter_) splitter_.emplace();
  if (near != split_) splitter_->Split(split_ = near, sentences_);
  return std::ranges::any_of(sentences_, [&](Span sentence) {
    return from + sentence.end >= gap.begin && from + sentence.end <= gap.end;
  });
}

}  // namespace nearkin
