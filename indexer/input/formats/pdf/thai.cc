#include "indexer/input/formats/pdf/thai.h"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <memory>
#include <new>
#include <set>

#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

bool NeedsDictionary(char32_t c) {
  return c >= 0xE00 &&
         u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

// Adds where each word of `text` ends, counted from `start`.
void AddWordEnds(const icu::UnicodeString& text, int32_t start, icu::BreakIterator& words,
                 std::set<int32_t>& ends) {
  words.setText(text);
  for (int32_t end; (end = words.next()) != icu::BreakIterator::DONE;) ends.insert(start + end);
}

}  // namespace

std::optional<ThaiJoint> FindThaiJoint(std::string_view line, std::string_view next) {
  if (!NeedsDictionary(LastCharacter(line)) || !NeedsDictionary(FirstCharacter(next))) {
    return std::nullopt;
  }
  UErrorCode error = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> words(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  if (U_FAILURE(error)) throw std::bad_alloc();
  const auto above = icu::UnicodeString::fromUTF8(line), below = icu::UnicodeString::fromUTF8(next);
  std::set<int32_t> joined, apart;
  AddWordEnds(above + below, 0, *words, joined);
  if (joined.contains(above.length())) return ThaiJoint::kBetweenWords;
  AddWordEnds(above, 0, *words, apart);
  AddWordEnds(below, above.length(), *words, apart);
  return std::ranges::includes(apart, joined) ? ThaiJoint::kInsideWord : ThaiJoint::kAcrossWords;
}

}  // namespace nearkin
