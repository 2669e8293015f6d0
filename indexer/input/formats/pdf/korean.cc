#include "indexer/input/formats/pdf/korean.h"

#include <algorithm>
#include <cmath>

#include "indexer/input/formats/among.h"
#include "indexer/input/formats/pdf/letters.h"

namespace nearkin {
namespace {

// What is known before the document is read: particles and endings close a word and open none.
struct Habit {
  std::u32string_view syllables;
  float spaced_share;
};
constexpr Habit kAfter[] = {{U"는를을은며께및큼뿐록", 0.97},
                            {U"의와에면게로서고할될된른한던든운져겨쳐켜춰워", 0.72},
                            {U"이가과도만지나야어아다적인해여히터때수것후중더두그", 0.4},
                            {U"었했였겠됐웠렸졌났습십합됩입니으하되", 0.03}};
constexpr Habit kBefore[] = {{U"는를을은며께록니습었았였겠렸졌으듯큼랑러럼려력론료류률른름", 0.01},
                             {U"에로게서와면던든터들랍립라리래런렇", 0.05},
                             {U"의고다도과야적히된될됐했합됩요", 0.15},
                             {U"이가지만하한할해되기인어자", 0.27},
                             {U"있없것그않때및위더두또많같못매모우새", 0.85}};
// Hardly any longer word begins with one of these.
constexpr std::u32string_view kWholeWords = U"몇첫및꼭좀늘곧왜";
constexpr std::u32string_view kShortWords =
    U"그이저한두세네몇첫새각매온전후중수것때곳데바줄뿐등및또더덜잘안못꼭좀늘곧왜다약총즉단내제"
    U"둘셋넷할될본볼쓸쓴큰긴준된갈간올날말일집길물불밤낮봄산손눈몸맘힘돈책글꿈삶땅강밥술차방문"
    U"앞뒤옆위밑속밖끝점쪽번개명살년월해달권장편채척듯만뭐난넌건걸게";
// None of these is a word alone.
constexpr std::u32string_view kEndings =
    U" 가 고 과 기 나 도 만 지 의 다 야 서 인 자 적 장 성 화 어 여 이다 이며 이고 이나 이라"
    U" 라는 라고 이라고 이라는 이었다 하고 하는 하여 하며 하게 하기 하지 하면 한다 했다 되어"
    U" 되는 되고 된다 되었다 보다 부터 까지 처럼 마다 조차 지만 다고 다는 다면 도록 적인 적으로 ";
// What follows a stem often begins so.
constexpr std::u32string_view kSuffixes =
    U" 하 했 합 한다 함 해 할 되 됐 됩 된 될 됨 시키 시켜 시킨 스럽 스러 들이 들은 들을 들의"
    U" 들에 들과 들도 이다 이었 이며 이고 이라 입니 적으 적인 적이 에서 에게 에는 에도 으로"
    U" 로서 로써 부터 까지 처럼 보다 지만 다고 다는 다면 도록 거나 ";
// A word seldom goes on after these.
constexpr std::u32string_view kClosings =
    U" 에서 으로 에게 부터 까지 처럼 보다 하고 하여 하며 하게 하기 하지 하면 지만 도록 면서"
    U" 어서 아서 해서 되어 되고 적인 위해 대해 통해 대한 위한 같이 없이 많이 들이 들의 들과"
    U" 에도 라고 다고 거나 는지 는데 ";

float LogOdds(float share) { return std::log(share / (1 - share)); }

template <size_t kCount>
float ShareByHabit(const Habit (&habits)[kCount], char32_t c, float otherwise) {
  for (const auto& [syllables, share] : habits) {
    if (syllables.find(c) != syllables.npos) return share;
  }
  return otherwise;
}

auto CountsOf(const auto& counts, const auto& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? decltype(found->second)() : found->second;
}

// What one syllable says. Its habit counts as much as three of its places in the document.
float SyllableOdds(const auto& counts, float habit) {
  const float seen = (counts.spaced + 3 * habit) / (counts.spaced + counts.joined + 3);
  return 0.35F * LogOdds(habit) + 0.45F * LogOdds(seen);
}

}  // namespace

bool BeginsWithParticle(std::string_view line) {
  if (!IsHangul(FirstCharacter(line))) return false;
  const std::u32string text = FromUtf8(line);
  const std::u32string word(text.begin(), std::ranges::find_if_not(text, IsHangul));
  return Among(kEndings, word) || Among(kSuffixes, word.substr(0, 2)) ||
         ShareByHabit(kBefore, word[0], 1) < (word.size() == 1 ? 0.3 : 0.02);
}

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

// The weights are those of a logistic regression on manuals and laws, broken into lines at random.
float KoreanSpacing::OddsOfSpace(std::string_view line, std::string_view next) const {
  const std::u32string above = FromUtf8(line), below = FromUtf8(next);
  const auto before_head = std::find_if_not(above.rbegin(), above.rend(), IsHangul);
  const std::u32string head(before_head.base(), above.end());
  const std::u32string tail(below.begin(), std::ranges::find_if_not(below, IsHangul));
  if (head.empty()) return -9;  // A number and its unit.
  const bool is_particle =
      before_head != above.rend() && (IsLetter(*before_head) || IsDecimal(*before_head));
  const auto begins_word = [&](const std::u32string& start) {
    const auto word = words_.lower_bound(start);
    return word != words_.end() && word->starts_with(start);
  };
  const auto is_splinter = [&](const std::u32string& part) {
    return part.size() == 1 && kShortWords.find(part) == part.npos && !words_.contains(part);
  };
  const char32_t last = head.back(), first = tail.front();
  const Counts pair = CountsOf(between_, std::pair(last, first));
  float habit = ShareByHabit(kAfter, last, 0.16);
  if (head.size() == 1 && !is_particle) {  // A word's first syllable is no ending.
    habit = kWholeWords.find(last) != kWholeWords.npos ? 0.97F : std::min(habit, 0.4F);
  }
  float odds = SyllableOdds(CountsOf(after_, last), habit) +
               SyllableOdds(CountsOf(before_, first), ShareByHabit(kBefore, first, 0.42)) +
               1.1F * std::log((pair.spaced + 0.5F) / (pair.joined + 0.5F)) +
               0.4F * std::min<size_t>(head.size() + tail.size(), 8) - 0.6F;
  if (is_particle) odds += 1.3;
  if (!is_particle && is_splinter(head)) odds -= 2.2;
  if (is_splinter(tail)) odds -= 2.8;
  if (head.size() > 1 && words_.contains(head)) odds += 1;
  const bool closed = head.size() > 2 && Among(kClosings, head.substr(head.size() - 2));
  if (head.size() > 2) odds += closed ? 1.2F : 0.5F;
  // "하다" and "되다" are endings of a noun, but words of their own after another ending.
  if (closed && std::u32string_view(U"하한할했해합되된될됐됩").find(first) != tail.npos)
    return odds;
  if (tail.size() > 1 && begins_word(tail.substr(0, 2))) odds += 1.7;
  if (begins_word(head + first)) odds -= 2.1;
  if (Among(kEndings, tail)) odds -= 1.5;
  if (head.size() > 1 &&
      (Among(kSuffixes, tail.substr(0, 1)) || Among(kSuffixes, tail.substr(0, 2)))) {
    odds -= 1.1;
  }
  const std::u32string across = {last, first};
  if (head.size() > 1 && (Among(kSuffixes, across) || Among(kClosings, across))) odds -= 1.8;
  return odds;
}

}  // namespace nearkin
