#include "query/essays/check/candidates.h"

#include <algorithm>
#include <array>

#include "query/essays/check/matching.h"

namespace nearkin {
namespace {

// A phrase with more holders says nothing of any one of them. Of a longer phrase, only so many are
// followed: a thousand copies of one essay then make one group, not a million pairs.
constexpr size_t kMostHolders = 32;
// What a phrase adds to a text's heat, if only that text has it. Heat cools with each word.
constexpr std::array<float, kPhraseKinds> kHeat = {1.3F, 0.35F, 0.1F, 0.7F};
constexpr float kCooling = 0.035F;
// A text is aligned if its heat ever reaches this.
constexpr float kLeastHeat = 3;
// So are the warmest of the rest: a few, and one more for so many words of the submission. A small
// class can afford more, up to this many for all its submissions together.
constexpr size_t kWarmTried = 3;
constexpr size_t kWordsPerWarm = 400;
constexpr size_t kWarmInClass = 1600;
// Texts are ranked by their peak and this share of all their heat.
constexpr float kTotalShare = 0.1F;
constexpr size_t kMostTried = 100;
// Of the texts that have a run of twelve words, at least this many are aligned.
constexpr size_t kWitnesses = 3;
// So are as many of those that have this number of five-word phrases with too many holders. A large
// ring whose members each change a few words has neither rare phrases nor long runs.
constexpr uint32_t kRingPhrases = 20;

// In the order of a phrase's holders.
enum class Pool { kGiven, kIndex, kClass };

class Chooser {
 public:
  Chooser(const ClassSearch& search, std::span<const OutsideText> outside)
      : search_(search), outside_(outside) {
    const auto indexed = [](const OutsideText& one) { return one.text.origin == Origin::kIndex; };
    first_indexed_ =
        search.submissions.size() + (std::ranges::find_if(outside, indexed) - outside.begin());
  }

  void Choose(uint32_t submission, Pool pool, std::vector<uint32_t>& all) {
    submission_ = submission;
    pool_ = pool;
    const size_t peers = search_.submissions.size();
    heat_.resize(peers + outside_.size());
    if (pool != Pool::kClass && first_indexed_ == (pool == Pool::kGiven ? peers : heat_.size())) {
      return;
    }
    const uint32_t words = search_.submissions[submission].wording.size();
    for (uint32_t word = 0; word < words; ++word) {
      if (pool == Pool::kClass) Warm(kThreeWords, word);
      for (const PhraseKind kind : {kFiveWords, kTwelveWords, kLoose}) Warm(kind, word);
    }
    TakeWarmest(kWarmTried + words / kWordsPerWarm +
                (pool == Pool::kClass ? kWarmInClass / peers : 0));
    TakeRing();
    TakeWitnesses();
    for (const uint32_t text : touched_) heat_[text] = {};
    for (const uint32_t text : chosen_) heat_[text] = {};
    all.insert(all.end(), chosen_.begin(), chosen_.end());
    touched_.clear();
    chosen_.clear();
  }

 private:
  struct Heat {
    float now = 0;
    float peak = 0;
    float total = 0;
    uint32_t word = 0;
    uint32_t ring_phrases = 0;
    bool chosen = false;
    bool witness = false;  // Chosen, and another author's.
  };

  Pool PoolOf(uint32_t text) const {
    if (text < search_.submissions.size()) return Pool::kClass;
    return text < first_indexed_ ? Pool::kGiven : Pool::kIndex;
  }

  // The texts of the pool that have the submission's phrase at `word`.
  std::span<const uint32_t> Holders(PhraseKind kind, uint32_t word) const {
    const uint32_t phrase = search_.tables[kind].phrases(submission_)[word];
    if (phrase == PhraseTable::kNone) return {};
    const std::span<const uint32_t> all = search_.tables[kind].holders(phrase);
    if (outside_.empty()) return all;
    const auto pool_of = [&](uint32_t text) { return PoolOf(text); };
    return {std::ranges::lower_bound(all, pool_, {}, pool_of),
            std::ranges::upper_bound(all, pool_, {}, pool_of)};
  }

  void Warm(PhraseKind kind, uint32_t word) {
    const std::span<const uint32_t> holders = Holders(kind, word);
    const size_t own = pool_ == Pool::kClass;
    if (holders.size() <= own) return;
    const bool crowded = holders.size() > kMostHolders && kind != kTwelveWords;
    if (crowded && kind != kFiveWords) return;
    const auto others = static_cast<float>(holders.size() - own);
    const float added = kind == kTwelveWords ? kHeat[kind] : kHeat[kind] / others;
    for (const uint32_t text : holders.first(std::min(holders.size(), kMostHolders))) {
      Heat& heat = heat_[text];
      if (heat.total == 0 && heat.ring_phrases == 0) touched_.push_back(text);
      heat.ring_phrases += crowded;
      if (crowded) continue;
      heat.now = std::max(0.0F, heat.now - kCooling * static_cast<float>(word - heat.word)) + added;
      heat.peak = std::max(heat.peak, heat.now);
      heat.total += added;
      heat.word = word;
    }
  }

  // Whether the text is a witness afterwards.
  bool Take(uint32_t text) {
    Heat& heat = heat_[text];
    if (heat.chosen) return heat.witness;
    const std::optional<Relation> relation = RelationOf(search_, outside_, submission_, text);
    if (!relation) return false;
    chosen_.push_back(text);
    heat.chosen = true;
    return heat.witness = relation != Relation::kOwn;
  }

  void TakeWarmest(size_t warm) {
    // In a large index, some text has any one phrase by chance.
    const float least = (pool_ == Pool::kIndex ? 1.5F : 1) * kHeat[kLoose];
    std::erase_if(touched_, [&](uint32_t text) {
      const bool cold = heat_[text].total < least && heat_[text].ring_phrases < kRingPhrases;
      if (cold) heat_[text] = {};
      return cold;
    });
    std::ranges::sort(touched_, {}, [&](uint32_t text) {
      return std::pair(-heat_[text].peak - kTotalShare * heat_[text].total, text);
    });
    const size_t most = kMostTried + warm;
    for (const uint32_t text : touched_) {
      if (chosen_.size() == most) break;
      if (heat_[text].peak >= kLeastHeat) {
        Take(text);
      } else if (warm > 0) {
        warm -= Take(text);
      }
    }
  }

  void TakeRing() {
    std::vector<uint32_t> ring;
    for (const uint32_t text : touched_) {
      if (heat_[text].ring_phrases >= kRingPhrases) ring.push_back(text);
    }
    std::ranges::stable_sort(ring, std::greater(),
                             [&](uint32_t text) { return heat_[text].ring_phrases; });
    for (size_t i = 0, taken = 0; i < ring.size() && taken < kWitnesses; ++i)
      taken += Take(ring[i]);
  }

  void TakeWitnesses() {
    for (uint32_t word = 0; word < search_.submissions[submission_].wording.size(); ++word) {
      const std::span<const uint32_t> holders = Holders(kTwelveWords, word);
      auto witnesses = static_cast<size_t>(
          std::ranges::count_if(holders.first(std::min(holders.size(), kMostHolders)),
                                [&](uint32_t text) { return heat_[text].witness; }));
      for (size_t i = 0; i < holders.size() && witnesses < kWitnesses; ++i) {
        witnesses += !heat_[holders[i]].chosen && Take(holders[i]);
      }
    }
  }

  const ClassSearch& search_;
  std::span<const OutsideText> outside_;
  size_t first_indexed_;
  uint32_t submission_ = 0;
  Pool pool_ = Pool::kClass;
  std::vector<Heat> heat_;  // By text.
  std::vector<uint32_t> touched_;
  std::vector<uint32_t> chosen_;
};

}  // namespace

absl::StatusOr<Candidates> ChooseCandidates(const ClassSearch& search,
                                            std::span<const OutsideText> outside) {
  const size_t peers = search.submissions.size();
  std::vector<Chooser> choosers(search.workers.slots(), Chooser(search, outside));
  std::vector<std::vector<uint32_t>> chosen(peers);
  NK_RETURN_IF_ERROR(search.workers.ForEach(peers, [&](size_t submission, int slot) {
    for (const Pool pool : {Pool::kGiven, Pool::kIndex, Pool::kClass}) {
      choosers[slot].Choose(static_cast<uint32_t>(submission), pool, chosen[submission]);
    }
    return absl::OkStatus();
  }));
  Candidates by_text(peers + outside.size());
  for (uint32_t submission = 0; submission < peers; ++submission) {
    for (const uint32_t text : chosen[submission]) {
      by_text[text].push_back(submission);
      // Nothing says which of two classmates copied, so each is shown the other.
      if (text < peers) by_text[submission].push_back(text);
    }
  }
  for (std::vector<uint32_t>& list : by_text) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return by_text;
}

}  // namespace nearkin
