// Answers queries against an index: candidates by the plan's route, then exact similarity.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string_view>

#include "core/base/workers.h"
#include "query/search/answer.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// One for each thread. The index must outlive it, and must have passed CheckAnalyzer().
class Searcher {
 public:
  // The index may take recent changes between a Finish() and the next Ask().
  Searcher(const Snapshot& index, SearchPlan plan);
  Searcher(Searcher&&) noexcept;
  ~Searcher();

  // Takes a query. One that needs a scan waits for Finish(), to share it with the others.
  // The plan says which of the text and the vector is compared.
  absl::Status Ask(std::string_view id, std::string_view text, std::span<const float> vector = {});
  // Gives a query that could not be read its place among the answers.
  void Refuse(std::string_view id, const absl::Status& why);
  // The answers to the queries since the last call, in order.
  absl::StatusOr<std::deque<Answer>> Finish(Workers& workers);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace nearkin
