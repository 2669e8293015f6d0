#include "indexer/input/formats/pdf/korean.h"

#include <algorithm>
#include <cmath>

#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

constexpr float kSpacedShare = 0.3;  // Of all places between two syllables.

// What is known before the document is read: particles and endings close a word and open none.
struct Habit {
  std::u32string_view syllables;
  float spaced_share;
};
constexpr Habit kAfter[] = {{U"는를을은며께및큼뿐록", 0.97},
                            {U"의와에면게로서고할될된른한던든운", 0.72},
                            {U"이가과도만지나야어아다적인해여히터때수것후중더두그", 0.4},
                            {U"었했였겠됐웠렸졌났습합됩입니으하되", 0.03}};
constexpr Habit kBefore[] = {{U"는를을은며께록니습었았였겠렸졌으듯큼랑러럼려력론료류률른름", 0.01},
                             {U"에로게서와면던든터들랍립라리래런렇", 0.05},
                             {U"의고다도과야적히된될됐했합됩요", 0.15},
                             {U"이가지만하한할해되기인어자", 0.27},
                             {U"있없것그않때및위더두또많같못매모우새", 0.85}};
// None of these is a word alone.
constexpr std::u32string_view kEndings =
    U" 가 고 과 기 나 도 만 지 의 다 야 서 인 자 적 장 성 화 어 여 이다 이며 이고 이나 이라 이라고 "
    U"이라는 이었다 "
    U"하고 하는 하여 하며 하게 하기 하지 하면 한다 했다 되어 되는 되고 된다 되었다 보다 부터 까지 "
    U"처럼 마다 조차 "
    U"지만 다고 다는 다면 도록 적인 적으로 ";

float LogOdds(float share) { return std::log(share / (1 - share)); }

template <size_t kCount>
float ShareByHabit(const Habit (&habits)[kCount], char32_t c, float otherwise) {
  for (const auto& [syllables, share] : habits) {
    if (syllables.find(c) != syllables.npos) return share;
  }
  return otherwise;
}

// The share of spaces, where `expected` counts as much as `weight` places of the document.
float Share(const auto& counts, const auto& key, float expected, float weight) {
  const auto found = counts.find(key);
  if (found == counts.end()) return expected;
  const auto [spaced, joined] = found->second;
  return (spaced + weight * expected) / (spaced + joined + weight);
}

}  // namespace

void KoreanSpacing::Learn(std::string_view line) {
  if (line.find_first_of("\xEA\xEB\xEC\xED") == line.npos) return;  // Hangul's first bytes.
  const std::u32string text = FromUtf8(line);
  for (size_t i = 0, begin = 0; i + 1 < text.size(); ++i) {
    if (!IsHangul(text[i])) {
      begin = i + 1;
      continue;
    }
    if (begin > 0 && !IsHangul(text[i + 1])) words_.insert(text.substr(begin, i + 1 - begin));
    const bool spaced = text[i + 1] == ' ';
    const char32_t next = text[i + 1 + spaced];
    if (!IsHangul(next)) continue;
    for (Counts* counts : {&after_[text[i]], &before_[next], &between_[{text[i], next}]}) {
      (spaced ? counts->spaced : counts->joined) += 1;
    }
  }
}

bool KoreanSpacing::HasSpace(std::string_view line, std::string_view next) const {
  const std::u32string above = FromUtf8(line), below = FromUtf8(next);
  const std::u32string head(std::find_if_not(above.rbegin(), above.rend(), IsHangul).base(),
                            above.end());
  const std::u32string tail(below.begin(), std::ranges::find_if_not(below, IsHangul));
  if (head.empty()) return false;  // A number and its unit.
  const auto begins_word = [&](const std::u32string& start) {
    const auto word = words_.lower_bound(start);
    return word != words_.end() && word->starts_with(start);
  };
  const char32_t last = head.back(), first = tail.front();
  float odds = LogOdds(Share(after_, last, ShareByHabit(kAfter, last, 0.16), 3)) +
               LogOdds(Share(before_, first, ShareByHabit(kBefore, first, 0.42), 3)) -
               LogOdds(kSpacedShare);
  // Few words have one syllable, and few have many.
  for (const std::u32string* part : {&head, &tail}) {
    if (part->size() == 1) odds += words_.contains(*part) ? 0.5F : -1.5F;
    if (part->size() >= 2 && words_.contains(*part)) odds += part == &tail ? 2.0F : 0.7F;
  }
  if (tail.size() >= 2 && begins_word(tail.substr(0, 2))) odds += 1.5;
  if (begins_word(head + first)) odds -= 2;
  if (head.size() + tail.size() > 5) odds += 1.5;
  if (kEndings.find(U' ' + tail + U' ') != kEndings.npos) odds -= 3;
  const float expected = std::clamp(1 / (1 + std::exp(-odds)), 0.001F, 0.999F);
  return Share(between_, std::pair(last, first), expected, 1) > 0.5;
}

}  // namespace nearkin
