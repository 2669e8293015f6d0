// How many authors use each part of the submissions' wording, and whether the class has a set text.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/check/origins.h"
#include "query/essays/check/phrases.h"

namespace nearkin {

// Whose use of some wording makes it common.
enum class Crowd : uint8_t {
  // The authors of the class and of the index. A circle, a few who have it in stretches of
  // `circle_words`, is taken as three.
  kEveryone,
  // The classmates who have it outside any long stretch. A set text is quoted a line here and a
  // line there, while a ring passes its text around whole.
  kQuoters,
  kIndexed,
};

// One word, as seen by one crowd.
struct Rarity {
  float Share(bool allow_trio) const { return stock ? 0 : pair + (allow_trio ? trio / 2 : 0); }

  // The shares of the triples around it that at most two authors have, and that three have.
  float pair = 1;
  float trio = 0;
  bool familiar = false;  // It is among five words in a row that a third author has.
  bool stock = false;     // It is in a line that four or more have word for word.
  bool of_most = false;   // It is among five that most of the class has, and four at least.
  bool topical = false;   // Much of the class has the word somewhere.
};

// Thread-safe.
class Commonness {
 public:
  // `traces` are by submission, and the index has `indexed` documents. Keeps views of them all.
  Commonness(std::span<const PreparedSubmission> submissions, const PhraseTables& tables,
             std::span<const Trace> traces, uint64_t indexed, const ScoringModel& model);

  // By word.
  std::vector<Rarity> RarityIn(size_t submission, Crowd crowd) const;

  // How much of a set text shows: the words that three or more students quote, each taken once, as
  // a share of all the class's words. It is 0 unless a good part of the class does so.
  float set_text() const { return set_text_; }

 private:
  struct Uses {
    std::vector<uint32_t> quoters;    // By phrase.
    std::vector<uint32_t> in_pieces;  // Those of them who have it outside any copy.
    std::vector<uint8_t> marked;      // Whether anyone has it in quotation marks.
  };

  Uses CountUses(PhraseKind kind) const;
  float MeasureSetText() const;
  // `archived_copies` is as in Trace.
  bool IsCircle(PhraseKind kind, uint32_t phrase, uint32_t archived_copies) const;
  // Of the phrase that begins at `word`.
  uint32_t Authors(size_t submission, PhraseKind kind, size_t word, Crowd crowd) const;

  std::span<const PreparedSubmission> submissions_;
  const PhraseTables& tables_;
  std::span<const Trace> traces_;
  const ScoringModel& model_;
  Uses uses_[kFiveWords + 1];
  absl::flat_hash_map<uint64_t, uint32_t> users_;  // The submissions that have each stem.
  size_t authors_ = 0;                             // Of the class.
  size_t largest_circle_ = 0;                      // In authors.
  size_t most_archived_;                           // Of a circle's authors.
  float set_text_ = 0;
};

}  // namespace nearkin
