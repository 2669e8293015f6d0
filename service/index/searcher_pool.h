// Searchers are dear to make, so those of one commit are used again.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "query/search/searcher.h"

namespace nearkin {

class SearcherPool;

// A searcher for one thread's queries.
class BorrowedSearcher {
 public:
  explicit operator bool() const { return searcher_ != nullptr; }
  Searcher* operator->() const { return &*searcher_->searcher; }
  // Whether band lookups answer its queries, so that each is quick.
  bool uses_bands() const { return searcher_->uses_bands; }
  bool by_vector() const { return searcher_->by_vector; }

  // Gives the answers, and the searcher back for others to use.
  absl::StatusOr<std::deque<Answer>> Finish(Workers& workers) &&;

 private:
  friend class SearcherPool;
  struct Planned {
    SearchOptions request;
    bool uses_bands;
    bool by_vector;
    Snapshot snapshot;
    std::optional<Searcher> searcher;  // Of `snapshot`.
  };

  std::shared_ptr<SearcherPool> pool_;
  std::unique_ptr<Planned> searcher_;
};

// Thread-safe.
class SearcherPool : public std::enable_shared_from_this<SearcherPool> {
 public:
  // Every call gives a snapshot of the same commit.
  absl::StatusOr<BorrowedSearcher> Borrow(const Snapshot& snapshot, const SearchOptions& request);

 private:
  friend class BorrowedSearcher;

  std::mutex mutex_;
  std::deque<std::unique_ptr<BorrowedSearcher::Planned>> idle_;  // The last used is first.
};

}  // namespace nearkin
