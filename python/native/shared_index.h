// An index that stays open between calls, for any number of threads.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "indexer/indexer.h"
#include "python/native/arguments.h"
#include "python/native/backlog.h"

namespace nearkin {

// Reads see the latest commit of any process. The writer's lock is held only during a write.
class SharedIndex {
 public:
  // With `create`, a vacant folder becomes an empty index.
  static absl::StatusOr<std::unique_ptr<SharedIndex>> Open(const std::string& path,
                                                           const IndexRequest& request, bool create,
                                                           int threads);

  int threads() const { return threads_; }

  // With `defer`, the document may wait in memory until Commit(); this object's reads see it.
  // Otherwise it is durable on return. Gives whether anything changed.
  absl::StatusOr<bool> Add(const NewDocument& document, bool replace, bool defer);
  absl::Status Commit();
  // Commits, and then runs a write of the caller's while no other thread writes.
  absl::Status Write(absl::FunctionRef<absl::Status(const IndexFolder&)> write);
  // Commits. Every later call but this one fails.
  absl::Status Close();

  // `arguments` are search flags. Without `workers`, gives nothing unless band lookups can answer.
  absl::StatusOr<std::optional<std::vector<Match>>> Query(std::string_view text,
                                                          const Arguments& arguments,
                                                          Workers* workers);
  absl::StatusOr<std::optional<std::string>> Text(std::string_view label, std::string_view id);
  absl::StatusOr<uint64_t> Size();
  // Commits, and gives the index as it then is.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Committed();

 private:
  struct View;

  SharedIndex(IndexFolder folder, int threads) : folder_(std::move(folder)), threads_(threads) {}

  // The caller holds mutex_.
  absl::Status Refresh();
  absl::StatusOr<std::optional<std::string>> FindText(std::string_view label, std::string_view id);
  // The caller holds both mutexes. After an error the backlog is still there, unless it was
  // refused.
  absl::Status CommitBacklog();
  absl::Status CommitDocuments(std::span<const NewDocument> documents, bool replace);

  const IndexFolder folder_;
  const int threads_;

  std::mutex write_mutex_;  // Taken first.
  std::mutex mutex_;        // Guards what follows.
  bool closed_ = false;
  std::shared_ptr<View> view_;
  std::optional<Backlog> backlog_;
  // Whether the backlog's documents replace stored ones. Either all do or none.
  bool replacing_ = false;
};

}  // namespace nearkin
