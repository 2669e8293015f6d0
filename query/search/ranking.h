// The best matches of one query so far, and what a document needs to join them.
#pragma once

#include <string_view>

#include "query/search/answer.h"

namespace nearkin {

class Ranking {
 public:
  // Matches are counted up to so many beyond the top. From then on, a document that cannot be among
  // the top is not worth comparing.
  static constexpr uint64_t kCounted = 64;

  // Fills `answer`, which must outlive it.
  Ranking(const SearchPlan& plan, Answer& answer)
      : threshold_(plan.threshold()), top_(plan.request().top), answer_(&answer) {}

  // Whether a document must now beat the worst of the top.
  bool full() const { return answer_->more; }
  // No document below this similarity is wanted.
  double bar() const { return full() ? worst().similarity : threshold_; }
  // Whether the document is wanted if its similarity is this high.
  bool Wants(double similarity, DocumentNumber number) const {
    return similarity > bar() || (similarity == bar() && (!full() || number < worst().number));
  }
  // Takes the fields as a record stores them.
  void Offer(DocumentNumber number, std::string_view label, std::string_view id,
             std::string_view fields, double similarity);
  // Puts the answer's matches in order. No offer may follow.
  void Close();

 private:
  const Match& worst() const { return answer_->matches.front(); }

  double threshold_;
  uint64_t top_;
  Answer* answer_;  // Its matches are a heap.
};

}  // namespace nearkin
