#include "query/essays/check/commonness.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace nearkin {
namespace {

constexpr uint32_t kFive = kPhraseWords[kFiveWords];
// Common wording of this length is a line of some text, and not just a turn of phrase.
constexpr float kLineWords = 7;
// A line shows a set text once this many students have it, since two may have copied.
constexpr uint32_t kLeastQuoters = 3;
// The few who have most of such lines, this many or one in so many of the class, are taken to have
// no more than the next. So a small ring cannot pass its text off as a set text.
constexpr size_t kFewStudents = 4;
constexpr size_t kClassPerFew = 5;
// Fewer than one in so many of a circle may have its text only in pieces, having edited it more.
constexpr uint32_t kCirclePerStray = 4;
// More were likelier taught it.
constexpr size_t kMostArchivedInCircle = 8;

// Visits the words of each line whose phrases of five words all pass `test`.
template <typename Test, typename Visit>
void ForEachLine(const Wording& wording, const ScoringModel& model, Test test, Visit visit) {
  for (uint32_t begin = 0, end = 0; begin + kFive <= wording.size(); begin = ++end) {
    while (end + kFive <= wording.size() && test(end)) ++end;
    if (end == begin) continue;
    const Span line = {begin, end + kFive - 1};
    float length = 0;
    for (uint32_t word = line.begin; word < line.end; ++word)
      length += LengthOf(wording.term(word), model);
    if (length >= kLineWords) visit(line);
  }
}

}  // namespace

Commonness::Commonness(std::span<const PreparedSubmission> submissions, const PhraseTables& tables,
                       std::span<const Trace> traces, uint64_t indexed, const ScoringModel& model)
    : submissions_(submissions),
      tables_(tables),
      traces_(traces),
      model_(model),
      most_archived_(
          std::min(kMostArchivedInCircle,
                   static_cast<size_t>(model.circle_share * static_cast<float>(indexed)))) {
  std::set<uint32_t> authors;
  std::set<uint32_t> with_copy;
  for (size_t i = 0; i < submissions.size(); ++i) {
    if (!traces[i].origins.empty()) authors.insert(submissions[i].party);
    if (std::ranges::count(traces[i].origins, WordOrigin::kCopy) > 0)
      with_copy.insert(submissions[i].party);
  }
  authors_ = authors.size();
  for (const PreparedSubmission& submission : submissions) {
    for (const Wording::Term& term : submission.wording.vocabulary) ++users_[term.hash];
  }
  // Where more have such stretches, that is how this class quotes.
  const auto few = static_cast<size_t>(model.circle_share * static_cast<float>(authors_));
  if (tables[kFiveWords].has_peers() && with_copy.size() <= few) largest_circle_ = few;
  for (const PhraseKind kind : {kThreeWords, kFiveWords}) uses_[kind] = CountUses(kind);
  set_text_ = MeasureSetText();
}

Commonness::Uses Commonness::CountUses(PhraseKind kind) const {
  const PhraseTable& table = tables_[kind];
  Uses uses = {std::vector<uint32_t>(table.size()), std::vector<uint32_t>(table.size()),
               std::vector<uint8_t>(table.size())};
  if (!table.has_peers()) return uses;
  std::vector<uint32_t> order(submissions_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return submissions_[i].party; });
  std::vector<uint32_t> last_party(table.size(), Holder::kNoParty);
  for (const uint32_t i : order) {
    const PreparedSubmission& submission = submissions_[i];
    const std::span<const uint32_t> phrases = table.phrases(i);
    for (uint32_t word = 0; word + kPhraseWords[kind] <= phrases.size(); ++word) {
      const uint32_t middle = word + kPhraseWords[kind] / 2;
      const uint32_t phrase = phrases[word];
      if (traces_[i].origins[middle] >= WordOrigin::kLongCopy) continue;
      if (std::exchange(last_party[phrase], submission.party) != submission.party) {
        ++uses.quoters[phrase];
        uses.in_pieces[phrase] += traces_[i].origins[middle] == WordOrigin::kUnknown;
      }
      if (submission.quoted(middle)) uses.marked[phrase] = 1;
    }
  }
  return uses;
}

float Commonness::MeasureSetText() const {
  // By party. Each of a phrase's quoters has an equal part of it.
  std::map<uint32_t, float> parts;
  size_t words = 0;
  for (size_t i = 0; i < submissions_.size(); ++i) {
    const std::span<const uint32_t> phrases = tables_[kFiveWords].phrases(i);
    words += phrases.size();
    float part = 0;
    const auto quoters = [&](uint32_t word) { return uses_[kFiveWords].quoters[phrases[word]]; };
    ForEachLine(
        submissions_[i].wording, model_,
        [&](uint32_t word) {
          return quoters(word) >= kLeastQuoters &&
                 traces_[i].origins[word + kFive / 2] < WordOrigin::kLongCopy;
        },
        [&](Span line) {
          for (uint32_t word = line.begin; word + kFive <= line.end; ++word)
            part += 1 / static_cast<float>(quoters(word));
        });
    if (!phrases.empty())
      parts[submissions_[i].party] = std::max(parts[submissions_[i].party], part);
  }
  std::vector<float> ranked;
  for (const auto& [party, part] : parts) ranked.push_back(part);
  std::ranges::sort(ranked, std::greater());
  const size_t few = std::max(kFewStudents, ranked.size() / kClassPerFew);
  if (ranked.size() <= few) return 0;
  std::fill_n(ranked.begin(), few, ranked[few]);
  return std::accumulate(ranked.begin(), ranked.end(), 0.0F) / static_cast<float>(words);
}

bool Commonness::IsCircle(PhraseKind kind, uint32_t phrase, uint32_t archived_copies) const {
  const Uses& uses = uses_[kind];
  const uint32_t all = tables_[kind].parties(phrase);
  const uint32_t archived = tables_[kind].outside_parties(phrase);
  // A paragraph that is handed down gains a few archived owners, however small this class is.
  const bool few =
      all <= largest_circle_ ||
      (archived <= most_archived_ && all - archived <= std::max<size_t>(largest_circle_, 3));
  const uint32_t in_pieces =
      uses.in_pieces[phrase] + archived - std::min(archived, archived_copies);
  return few && !uses.marked[phrase] && kCirclePerStray * in_pieces < all;
}

// With the pair itself as two.
uint32_t Commonness::Authors(size_t submission, PhraseKind kind, size_t word, Crowd crowd) const {
  const uint32_t phrase = tables_[kind].phrases(submission)[word];
  if (crowd == Crowd::kIndexed) return tables_[kind].outside_parties(phrase) + 1;
  // Quotation marks say that the wording is from a third text, which here is the set text.
  const uint32_t marked = set_text_ > 0 && uses_[kind].marked[phrase] ? 2 : 0;
  if (crowd == Crowd::kQuoters) return marked + uses_[kind].quoters[phrase] + 2;
  const uint32_t all = tables_[kind].parties(phrase);
  const uint32_t archived_copies =
      traces_[submission].archived_copies[word + kPhraseWords[kind] / 2];
  return marked + (all > 3 && IsCircle(kind, phrase, archived_copies) ? 3 : all);
}

std::vector<Rarity> Commonness::RarityIn(size_t submission, Crowd crowd) const {
  const std::span<const uint32_t> fives = tables_[kFiveWords].phrases(submission);
  const size_t words = fives.size();
  std::vector<Rarity> rarity(words);
  if (words < 3) return rarity;
  std::vector<uint32_t> authors(words - 2);
  for (size_t i = 0; i < authors.size(); ++i)
    authors[i] = Authors(submission, kThreeWords, i, crowd);
  // Only five words are followed into an index; whoever has them has the triples in them.
  for (size_t i = 0; i + kFive <= words; ++i) {
    const uint32_t of_five = Authors(submission, kFiveWords, i, crowd);
    for (size_t k = i; of_five > 2 && k < i + kFive; ++k) rarity[k].familiar = true;
    for (size_t k = i; k + 3 <= i + kFive; ++k) authors[k] = std::max(authors[k], of_five);
  }
  ForEachLine(
      submissions_[submission].wording, model_,
      [&](uint32_t word) { return Authors(submission, kFiveWords, word, crowd) > 3; },
      [&](Span line) {
        for (uint32_t word = line.begin; word < line.end; ++word) rarity[word].stock = true;
      });
  const size_t most = std::max<size_t>(authors_ / 2 + 1, kFewStudents);
  for (size_t i = 0; i + kFive <= words; ++i) {
    const PhraseTable& table = tables_[kFiveWords];
    if (table.parties(fives[i]) < most + table.outside_parties(fives[i])) continue;
    for (size_t k = i; k < i + kFive; ++k) rarity[k].of_most = true;
  }
  for (size_t word = 0; word < words; ++word) {
    const size_t first = std::max<size_t>(word, 2) - 2;
    const size_t end = std::min(word + 1, authors.size());
    const float share = 1 / static_cast<float>(end - first);
    rarity[word].pair = 0;
    const uint32_t users = users_.at(submissions_[submission].wording.term(word).hash);
    rarity[word].topical =
        users >= 2 * kFewStudents &&
        static_cast<float>(users) > model_.topical_share * static_cast<float>(submissions_.size());
    for (size_t k = first; k < end; ++k) {
      if (authors[k] <= 3) (authors[k] == 3 ? rarity[word].trio : rarity[word].pair) += share;
    }
  }
  return rarity;
}

}  // namespace nearkin
