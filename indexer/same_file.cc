// A better reader moves spaces, accents and lines, and turns words around, but seldom changes which
// letters there are. An author who edits does.
#include "indexer/same_file.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <vector>

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "indexer/input/formats/document.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

// Long enough that unrelated texts share few runs, and short enough that most lie within one line
// of a narrow column.
constexpr size_t kRunLetters = 10;

// Both are sorted hashes, with repeats.
struct Characters {
  std::vector<uint64_t> singles;  // Letters and digits, without case or accents.
  std::vector<uint64_t> runs;     // Of letters. Their order within a run does not count.
};

Characters CharactersOf(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* decomposer = icu::Normalizer2::getNFKDInstance(error);
  if (U_FAILURE(error)) throw std::bad_alloc();
  const icu::UnicodeString plain = decomposer->normalize(icu::UnicodeString::fromUTF8(text), error);
  Characters found;
  std::vector<uint64_t> letters;
  uint64_t run = 0;
  for (int32_t at = 0; at < plain.length(); at = plain.moveIndex32(at, 1)) {
    const UChar32 c = plain.char32At(at);
    // TeX draws an accented i as a dotless one and a modifier letter. Capitals even out the dot.
    if (!u_isalnum(c) || u_charType(c) == U_MODIFIER_LETTER) continue;
    found.singles.push_back(Mix(u_toupper(c)));
    if (u_isdigit(c)) continue;
    run += letters.emplace_back(found.singles.back());
    if (letters.size() > kRunLetters) run -= letters[letters.size() - kRunLetters - 1];
    if (letters.size() >= kRunLetters) found.runs.push_back(run);
  }
  SortKeys(found.singles);
  SortKeys(found.runs);
  return found;
}

size_t CountShared(const std::vector<uint64_t>& a, const std::vector<uint64_t>& b) {
  std::vector<uint64_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.size();
}

}  // namespace

uint64_t FileHash(const Document& document) {
  const bool is_file = document.layout != nullptr && document.line == 0 && !document.raw.empty();
  return is_file ? HashBytes(document.raw) : 0;
}

Readings CompareReadings(std::string_view name, std::string_view stored, std::string_view text) {
  const Characters before = CharactersOf(stored);
  const Characters now = CharactersOf(text);
  if (now.singles.empty()) return Readings::kOfTwoFiles;
  const size_t singles = CountShared(before.singles, now.singles);
  const size_t runs = CountShared(before.runs, now.runs);
  const bool has_all_before = singles == before.singles.size();
  const bool has_nothing_new = singles == now.singles.size();
  // Whether over half of the one text's runs are in the other.
  const auto is_mostly_shared = [&](const Characters& one) { return 2 * runs > one.runs.size(); };
  const bool is_pdf = Extension(name) == "pdf";

  if (has_all_before && (has_nothing_new || is_mostly_shared(before))) return Readings::kOfOne;
  // As when the numbers of pages and lines are now left out.
  const bool lacks_few_digits = has_nothing_new && now.runs.size() == before.runs.size() &&
                                10 * singles >= 9 * before.singles.size();
  if (is_pdf && lacks_few_digits) return Readings::kOfOne;
  const bool was_markup = stored.starts_with('<') && !text.starts_with('<');
  if (was_markup && is_mostly_shared(now)) return Readings::kOfOne;
  // Only in a PDF must a reader guess at the letters themselves.
  const bool explained = has_nothing_new || is_pdf;
  return explained && is_mostly_shared(before) && is_mostly_shared(now) ? Readings::kPerhapsOfOne
                                                                        : Readings::kOfTwoFiles;
}

}  // namespace nearkin
