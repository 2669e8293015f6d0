// How much of what a pair shares is explained by nothing but copying.
#pragma once

#include <span>
#include <vector>

#include "query/essays/check/commonness.h"

namespace nearkin {

// What is known of one submission's words before any pair is weighed.
struct WordFacts {
  std::span<const WordOrigin> origins;
  std::vector<Rarity> among_everyone;
  std::vector<Rarity> among_quoters;
  std::vector<Rarity> in_index;  // Empty unless it matches a library.
};

struct ClassFacts {
  std::span<const PreparedSubmission> submissions;
  std::span<const WordFacts> words;  // By submission.
  bool has_set_text;
  const ScoringModel& model;
};

// One submission and one source. Keeps views of `facts` and `close`.
class PairEvidence {
 public:
  PairEvidence(const ClassFacts& facts, size_t submission, const CloseMatch& close);

  const PreparedSubmission& submission() const { return facts_.submissions[submission_]; }
  const CloseMatch& close() const { return close_; }
  Relation relation() const { return close_.match->relation; }

  // The weight beyond what chance gives: of one close stretch, and of all.
  float excess(size_t passage, size_t stretch) const { return excess_[passage][stretch]; }
  float excess() const { return total_; }
  // The same if all words weighed alike. A student's prose is mostly small words, and the lines
  // that are worth quoting are not.
  float excess_by_length() const { return total_words_ / kWordsPerWeight; }
  // The weight with the best stretch taken in full.
  float weight() const;
  // The same in words, as SourceMatch::evidence is. It puts pairs too weak to count in order too.
  float words() const;

  // Whether wording that the class uses is discounted. A library's text counts as a supplied one
  // does, unless it may be where the set text is quoted.
  bool heeds_class() const;
  // By word; empty if it makes no difference who else has the stretch.
  std::span<const Rarity> rarity(size_t passage, size_t stretch) const {
    return RarityIn(submission_, passage, stretch);
  }
  // Whether the word is credited to a supplied source or a reading, and this source is neither.
  bool IsCreditedElsewhere(uint32_t word) const;
  // Whether the word is in a form: most of the class has it, and these two put their own numbers
  // in.
  bool IsInForm(uint32_t word) const;

 private:
  // In ordinary prose, of which about half is function words.
  static constexpr float kWordsPerWeight = 1.5F;

  std::span<const Rarity> RarityIn(size_t submission, size_t passage, size_t stretch) const;
  float ByChance() const;
  float Measure(size_t passage, size_t stretch);

  const ClassFacts& facts_;
  size_t submission_;
  const CloseMatch& close_;
  std::vector<std::vector<float>> excess_;
  float total_ = 0;
  float strongest_ = 0;
  float total_words_ = 0;
  float longest_ = 0;  // In words.
};

}  // namespace nearkin
