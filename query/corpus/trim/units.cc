#include "query/corpus/trim/units.h"

#include <algorithm>

#include "core/text/utf8.h"

namespace nearkin {
namespace {

// Splitting sentences is slow, so only the text near a doubtful gap is split. Whether a line was
// wrapped depends on its length, so before a line end that is more than any wrapped line has.
constexpr uint32_t kBytesBefore = 36;
constexpr uint32_t kBytesBeforeLineEnd = 400;
constexpr uint32_t kBytesAfter = 12;

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// No language ends a sentence with ASCII other than these.
bool MayEndSentence(char c) {
  return c == '.' || c == '!' || c == '?' || IsLineEnd(c) || static_cast<int8_t>(c) < 0;
}

}  // namespace

Span UnitFinder::WholeUnits(std::string_view text, uint32_t word_count, Span repeated) {
  auto [begin, end] = repeated;
  while (begin > 0 && begin < end && !Begins(text, begin)) ++begin;
  while (end < word_count && begin < end && !Begins(text, end)) --end;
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
  if (std::ranges::none_of(between, MayEndSentence)) return false;
  return between.find("\n\n") != std::string_view::npos || BeginsSentence(text, gap);
}

bool UnitFinder::BeginsSentence(std::string_view text, Span gap) {
  const bool ends_line = std::ranges::any_of(text.substr(gap.begin, gap.size()), IsLineEnd);
  uint32_t from = gap.begin - std::min(gap.begin, ends_line ? kBytesBeforeLineEnd : kBytesBefore);
  if (ends_line) from += text.substr(from, gap.begin - from).rfind('\n') + 1;
  while (IsContinuationByte(text[from])) ++from;
  if (!splitter_) splitter_.emplace();
  splitter_->Split(Truncate(text.substr(from), gap.end - from + kBytesAfter), sentences_);
  return std::ranges::any_of(sentences_, [&](Span sentence) {
    return from + sentence.end >= gap.begin && from + sentence.end <= gap.end;
  });
}

}  // namespace nearkin
