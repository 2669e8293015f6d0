// The phrases of the submissions, and which texts hold each.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sketch/bloom.h"
#include "query/essays/check/prepared_submission.h"

namespace nearkin {

enum PhraseKind : uint8_t {
  kThreeWords,  // Too common to follow outside the class.
  kFiveWords,
  kTwelveWords,
  kLoose,  // A loose fingerprint.
  kPhraseKinds,
};
inline constexpr std::array<uint32_t, kTwelveWords + 1> kPhraseWords = {3, 5, kSureRun};

// The numbers of the submissions' phrases that an outside text has, each once, by kind.
using HeldPhrases = std::array<std::vector<uint32_t>, kPhraseKinds>;

// Texts are numbered with the submissions first, and then the outside texts.
struct Holder {
  static constexpr uint32_t kNoParty = ~uint32_t{0};

  uint32_t party;  // kNoParty for a text that says nothing of how common a phrase is.
  const HeldPhrases* phrases;
  bool is_reading;
};

// The phrases of one kind. Thread-safe once filled.
class PhraseTable {
 public:
  static constexpr uint32_t kNone = ~uint32_t{0};

  void Build(PhraseKind kind, std::span<const PreparedSubmission> submissions);
  // Lists the holders: `outside`, and the submissions if they are `peers`.
  void AddHolders(std::span<const PreparedSubmission> submissions, bool peers,
                  std::span<const Holder> outside);

  size_t size() const { return numbers_.size(); }
  bool has_peers() const { return has_peers_; }

  // For each word of a submission, the number of the phrase that begins there, or kNone.
  std::span<const uint32_t> phrases(size_t submission) const {
    return std::span(phrases_).subspan(starts_[submission],
                                       starts_[submission + 1] - starts_[submission]);
  }
  // Sets `phrases` to the number of each key's phrase, or kNone. `scratch` is the caller's to
  // reuse.
  void Find(std::span<const uint64_t> keys, std::vector<uint32_t>& phrases,
            std::vector<uint8_t>& scratch) const;

  // The texts that hold a phrase, outside ones first.
  std::span<const uint32_t> holders(uint32_t phrase) const {
    return std::span(holders_).subspan(first_holder_[phrase],
                                       first_holder_[phrase + 1] - first_holder_[phrase]);
  }
  // How many different authors have it, its own included. Only for three and five words.
  uint32_t parties(uint32_t phrase) const { return phrase == kNone ? 0 : parties_[phrase]; }
  // How many of those have it in outside texts alone. Without peers, that is all but its own.
  uint32_t outside_parties(uint32_t phrase) const { return outside_parties_[phrase]; }
  bool in_reading(uint32_t phrase) const { return phrase != kNone && in_reading_[phrase]; }

 private:
  PhraseKind kind_ = kThreeWords;
  absl::flat_hash_map<uint64_t, uint32_t, std::hash<uint64_t>> numbers_;
  // Nearly every phrase of an outside text is absent, and this says so from the cache.
  std::optional<BloomFilter> filter_;
  std::vector<uint32_t> phrases_;
  std::vector<size_t> starts_;
  std::vector<uint32_t> holders_;
  std::vector<uint32_t> first_holder_;
  std::vector<uint32_t> parties_;
  std::vector<uint32_t> outside_parties_;
  std::vector<bool> in_reading_;
  bool has_peers_ = false;
};

using PhraseTables = std::array<PhraseTable, kPhraseKinds>;

}  // namespace nearkin
