#include "query/essays/check/phrases.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace nearkin {
namespace {

constexpr double kFilterRate = 0.02;

}  // namespace

void PhraseTable::Build(PhraseKind kind, std::span<const PreparedSubmission> submissions) {
  kind_ = kind;
  starts_.assign(1, 0);
  for (const PreparedSubmission& submission : submissions)
    starts_.push_back(starts_.back() + submission.wording.size());
  phrases_.assign(starts_.back(), kNone);
  const size_t most = kind == kLoose ? phrases_.size() / 2 : phrases_.size();
  numbers_.reserve(most);
  filter_.emplace(BloomShape::For(most + 1, kFilterRate), false);

  const auto add = [&](uint64_t key, size_t place) {
    phrases_[place] = numbers_.try_emplace(key, numbers_.size()).first->second;
  };
  constexpr size_t kAhead = 8;
  Buffer<uint64_t> keys;
  for (size_t e = 0; e < submissions.size(); ++e) {
    if (kind == kLoose) {
      keys.clear();
      for (const Fingerprint& print : submissions[e].loose) {
        add(print.key, starts_[e] + print.word);
        keys.push_back(print.key);
      }
      filter_->Add(keys);
      continue;
    }
    Shingle(submissions[e].wording.words, kPhraseWords[kind], keys);
    filter_->Add(keys);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i + kAhead < keys.size()) numbers_.prefetch(keys[i + kAhead]);
      add(keys[i], starts_[e] + i);
    }
  }
}

void PhraseTable::Find(std::span<const uint64_t> keys, std::vector<uint32_t>& phrases,
                       std::vector<uint8_t>& scratch) const {
  scratch.resize(keys.size());
  filter_->Contains(keys, scratch);
  phrases.assign(keys.size(), kNone);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!scratch[i]) continue;
    if (const auto found = numbers_.find(keys[i]); found != numbers_.end())
      phrases[i] = found->second;
  }
}

void PhraseTable::AddHolders(std::span<const PreparedSubmission> submissions, bool peers,
                             std::span<const Holder> outside) {
  struct Text {
    uint32_t number;
    uint32_t party;
    std::span<const uint32_t> phrases;
  };
  has_peers_ = peers;
  in_reading_.assign(numbers_.size(), false);
  std::vector<Text> texts;
  for (uint32_t i = 0; i < outside.size(); ++i) {
    if (outside[i].is_reading) {
      for (const uint32_t phrase : (*outside[i].phrases)[kind_]) in_reading_[phrase] = true;
    }
    texts.push_back({static_cast<uint32_t>(submissions.size() + i), outside[i].party,
                     (*outside[i].phrases)[kind_]});
  }
  for (uint32_t i = 0; peers && i < submissions.size(); ++i) {
    texts.push_back({i, submissions[i].party, phrases(i)});
  }
  // Visits each phrase once for each run of texts with the same `key`.
  std::vector<uint32_t> last_key;
  const auto for_each_holding = [&](uint32_t Text::*key, auto visit) {
    last_key.assign(numbers_.size(), kNone);
    for (const Text& text : texts) {
      for (const uint32_t phrase : text.phrases) {
        if (phrase != kNone && std::exchange(last_key[phrase], text.*key) != text.*key) {
          visit(phrase, text.number);
        }
      }
    }
  };

  // Each entry moves down one place as its list is filled.
  first_holder_.assign(numbers_.size() + 2, 0);
  for_each_holding(&Text::number, [&](uint32_t phrase, uint32_t) { ++first_holder_[phrase + 2]; });
  std::partial_sum(first_holder_.begin(), first_holder_.end(), first_holder_.begin());
  holders_.resize(first_holder_.back());
  for_each_holding(&Text::number, [&](uint32_t phrase, uint32_t text) {
    holders_[first_holder_[phrase + 1]++] = text;
  });

  if (kind_ > kFiveWords) return;
  std::erase_if(texts, [](const Text& text) { return text.party == Holder::kNoParty; });
  for (uint32_t i = 0; !peers && i < submissions.size(); ++i)
    texts.push_back({i, submissions[i].party, phrases(i)});
  // A student with an archived draft is one party. With peers, they are taken as in the class.
  std::ranges::sort(texts, {}, [&](const Text& text) {
    return std::pair(text.party, peers == (text.number >= submissions.size()));
  });
  outside_parties_.assign(numbers_.size(), 0);
  parties_.assign(numbers_.size(), 0);
  for_each_holding(&Text::party, [&](uint32_t phrase, uint32_t text) {
    ++parties_[phrase];
    outside_parties_[phrase] += text >= submissions.size();
  });
  // Without peers, a submission knows of no other.
  for (size_t phrase = 0; !peers && phrase < size(); ++phrase) {
    parties_[phrase] = std::min(parties_[phrase], outside_parties_[phrase] + 1);
    outside_parties_[phrase] = parties_[phrase] - 1;
  }
}

}  // namespace nearkin
