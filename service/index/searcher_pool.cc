#include "service/index/searcher_pool.h"

#include <algorithm>
#include <tuple>

namespace nearkin {
namespace {

// Someone who gives each query a threshold of its own must not fill memory with searchers.
constexpr size_t kMostIdleSearchers = 64;

bool AskTheSame(const SearchOptions& a, const SearchOptions& b) {
  const auto options = [](const SearchOptions& request) {
    const auto& [metric, weights, threshold, recall, label, top, skip, where, by_vector, model] =
        request;
    return std::tie(metric, weights, threshold, recall, label, top, where, by_vector, model);
  };
  return options(a) == options(b) && !a.skip && !b.skip;
}

}  // namespace

absl::StatusOr<std::deque<Answer>> BorrowedSearcher::Finish(Workers& workers) && {
  const std::shared_ptr<SearcherPool> pool = std::move(pool_);
  std::unique_ptr<Planned> planned = std::move(searcher_);
  NK_ASSIGN_OR_RETURN(std::deque<Answer> answers, planned->searcher->Finish(workers));
  const std::lock_guard lock(pool->mutex_);
  pool->idle_.push_front(std::move(planned));
  if (pool->idle_.size() > kMostIdleSearchers) pool->idle_.pop_back();
  return answers;
}

absl::StatusOr<BorrowedSearcher> SearcherPool::Borrow(const Snapshot& snapshot,
                                                      const SearchOptions& request) {
  BorrowedSearcher borrowed;
  borrowed.pool_ = shared_from_this();
  std::unique_ptr<BorrowedSearcher::Planned>& planned = borrowed.searcher_;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        idle_, [&](const auto& each) { return AskTheSame(each->request, request); });
    if (found != idle_.end()) {
      planned = std::move(*found);
      idle_.erase(found);
    }
  }
  if (planned) {
    planned->snapshot = snapshot;
    return borrowed;
  }
  NK_ASSIGN_OR_RETURN(SearchPlan plan, SearchPlan::Make(snapshot.parameters(), request));
  planned = std::make_unique<BorrowedSearcher::Planned>(
      BorrowedSearcher::Planned{request, plan.family().has_value(), plan.by_vector(), snapshot});
  planned->searcher.emplace(planned->snapshot, std::move(plan));
  return borrowed;
}

}  // namespace nearkin
