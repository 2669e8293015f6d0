#include "indexer/input/formats/ocr/text_layer.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/utf8.h"
#include "indexer/input/formats/ocr/languages.h"
#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

constexpr std::string_view kUnknown = "\uFFFD";

UScriptCode MainScript(std::string_view text) {
  std::map<UScriptCode, size_t> letters = {{USCRIPT_COMMON, 0}};
  UErrorCode error = U_ZERO_ERROR;
  for (const UChar32 c : FromUtf8(text)) letters[uscript_getScript(c, &error)] += u_isalpha(c);
  return std::ranges::max_element(letters, {}, [](auto entry) { return entry.second; })->first;
}

bool IsSyllabic(UScriptCode script) {
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_HANGUL;
}

std::vector<std::u32string> Runs(std::string_view text, size_t length) {
  std::u32string letters;
  for (const UChar32 c : FromUtf8(text)) {
    if (u_isalpha(c)) letters += static_cast<char32_t>(u_foldCase(c, U_FOLD_CASE_DEFAULT));
  }
  std::vector<std::u32string> runs;
  for (size_t at = 0; at + length <= letters.size(); ++at) {
    runs.push_back(letters.substr(at, length));
  }
  return runs;
}

// The runs of letters in a text, whatever their case and the spaces between them.
class LetterRuns {
 public:
  explicit LetterRuns(std::string_view seen) : length_(IsSyllabic(MainScript(seen)) ? 3 : 6) {
    for (std::u32string& run : Runs(seen, length_)) runs_.insert(std::move(run));
  }

  double ShareOf(std::string_view text) const {
    const std::vector<std::u32string> runs = Runs(text, length_);
    const double found =
        std::ranges::count_if(runs, [&](auto& run) { return runs_.contains(run); });
    return runs.empty() ? 1 : found / static_cast<double>(runs.size());
  }

 private:
  size_t length_;
  absl::flat_hash_set<std::u32string> runs_;
};

// The stretches of `text`, of some 50 words each, of which little is in `other`.
std::vector<std::string_view> StretchesMissing(std::string_view text, std::string_view other) {
  constexpr size_t kStretchBytes = 300;
  constexpr double kMostFound = 0.25;
  const LetterRuns runs(other);
  std::vector<std::string_view> missing;
  for (; text.size() >= kStretchBytes * 2 / 3;
       text.remove_prefix(std::max<size_t>(1, Truncate(text, kStretchBytes / 2).size()))) {
    const std::string_view stretch = Truncate(text, kStretchBytes);
    if (runs.ShareOf(stretch) < kMostFound) missing.push_back(stretch);
  }
  return missing;
}

// Whether it is spelled as people write: letters, with hardly a symbol, digit or capital among
// them.
bool IsTidy(std::string_view text) {
  constexpr double kMostOdd = 0.015, kLeastLetters = 0.7;
  const std::u32string points = FromUtf8(text);
  size_t odd = 0, letters = 0;
  UChar32 before = ' ';
  for (const UChar32 c : points) {
    letters += (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
    odd += (U_GET_GC_MASK(c) & (U_GC_S_MASK | U_GC_C_MASK)) != 0 ||
           (u_islower(before) && (u_isupper(c) || u_isdigit(c))) ||
           (u_isdigit(before) && (u_islower(c) || u_isupper(c)));
    before = c;
  }
  return odd <= kMostOdd * points.size() && letters >= kLeastLetters * points.size();
}

bool IsDeliberate(std::string_view text, UScriptCode seen_script, LayerKind kind) {
  constexpr size_t kLongestMeanWord = 12;
  if (!IsTidy(text)) return false;
  if (GuessLanguage(text) != nullptr) return true;
  const UScriptCode script = MainScript(text);
  if (script != seen_script) return false;
  if (kind == LayerKind::kUnseen) return IsSyllabic(script);
  // Letters in exchange for letters, with the spaces and the small letters still such.
  const size_t small = std::ranges::count_if(text, absl::ascii_islower);
  return script == USCRIPT_LATIN && 2 * small > text.size() &&
         BareWords(text).size() * kLongestMeanWord > text.size();
}

// Each U+FFFD stands for a ligature, a cluster or an unusual letter. A font does name its plain
// letters, so one of those is a misreading: Tesseract is sure that a joined "ti" is a "u".
bool Fits(std::u32string_view pattern, std::u32string_view word) {
  constexpr size_t kMostLetters = 4;
  std::set<size_t> ends = {0};
  for (const char32_t c : pattern) {
    std::set<size_t> next;
    for (const size_t end : ends) {
      if (end < word.size() && word[end] == c) next.insert(end + 1);
      for (size_t n = 1; c == 0xFFFD && n <= kMostLetters; ++n) {
        if (end + n <= word.size() && (n > 1 || word[end] >= 0x80)) next.insert(end + n);
      }
    }
    ends = std::move(next);
    if (ends.empty()) return false;
  }
  return ends.contains(word.size());
}

void ReplaceWord(size_t begin, size_t size, std::string_view word, PdfLine& line) {
  line.text.replace(begin, size, word);
  const auto move = [&](size_t& place) {
    if (place > begin) place = std::max(place, begin + size) - size + word.size();
  };
  std::ranges::for_each(line.note_marks, move);
  std::ranges::for_each(line.hidden, move, &PdfLine::Hidden::at);
}

}  // namespace

bool LooksScrambled(std::string_view layer) {
  constexpr size_t kLeastWords = 40, kLeastLetters = 3;
  constexpr double kLeastWithoutVowel = 0.08;  // Under a random exchange, a third have none.
  size_t words = 0, without_vowel = 0;
  for (const std::string_view word : BareWords(layer)) {
    if (word.size() < kLeastLetters || !std::ranges::all_of(word, absl::ascii_isalpha)) continue;
    ++words;
    without_vowel += word.find_first_of("aeiouyAEIOUY") == word.npos;
  }
  return words >= kLeastWords && without_vowel >= kLeastWithoutVowel * words &&
         GuessLanguage(layer) == nullptr;
}

double ShareSeen(std::string_view layer, std::string_view seen) {
  return LetterRuns(seen).ShareOf(layer);
}

bool IsFalseLayer(std::string_view layer, std::string_view seen, LayerKind kind) {
  const UScriptCode script = MainScript(seen);
  return std::ranges::any_of(StretchesMissing(layer, seen), [&](std::string_view stretch) {
    return IsDeliberate(stretch, script, kind);
  });
}

bool ShowsMore(std::string_view layer, std::string_view seen) {
  return !StretchesMissing(seen, layer).empty();
}

bool MendUnknownLetters(std::vector<PdfLine>& lines, std::string_view seen) {
  std::map<std::u32string, std::string_view> known;
  for (const std::string_view word : BareWords(seen)) known.emplace(FromUtf8(word), word);
  bool all = true;
  for (PdfLine& line : lines) {
    const std::string text = line.text;
    const std::vector<std::string_view> words = BareWords(text);
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
      if (word->find(kUnknown) == word->npos || *word == kUnknown) continue;
      const auto fits = [pattern = FromUtf8(*word)](auto& one) { return Fits(pattern, one.first); };
      const bool sure = std::ranges::count_if(known, fits) == 1;
      all &= sure;
      if (!sure) continue;
      line.recognized = true;
      ReplaceWord(word->data() - text.data(), word->size(),
                  std::ranges::find_if(known, fits)->second, line);
    }
  }
  return all;
}

}  // namespace nearkin
