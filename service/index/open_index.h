// An index that stays open, for any number of threads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "indexer/parameters.h"
#include "service/index/searcher_pool.h"
#include "service/index/stored_documents.h"
#include "service/index/write.h"

namespace nearkin {

struct DocumentPage {
  std::vector<ListedDocument> documents;
  std::optional<uint64_t> next;  // ListOptions::from for the next page, if there is one.
};

// Each read sees every write that any process has acknowledged, and waits for no writer. Writes
// take turns with those of other processes and of the jobs in service/jobs.
class OpenIndex {
 public:
  // Fails if `options` contradict the index.
  static absl::StatusOr<std::unique_ptr<OpenIndex>> Open(const IndexFolder& folder,
                                                         const IndexOptions& options = {});
  // Makes a vacant folder an empty index.
  static absl::Status CreateIfVacant(const std::string& path, const IndexOptions& options,
                                     Workers& workers, Observer& observer);
  // Waits as Rest() does.
  ~OpenIndex();

  absl::StatusOr<Snapshot> Latest();
  absl::StatusOr<BorrowedSearcher> Borrow(const SearchOptions& request);
  // Gives an empty searcher where Borrow() would first read what another process has written.
  absl::StatusOr<BorrowedSearcher> TryBorrow(const SearchOptions& request);
  absl::StatusOr<std::optional<StoredDocument>> Get(std::string_view label, std::string_view id);
  absl::StatusOr<DocumentPage> List(const ListOptions& options);
  absl::StatusOr<uint64_t> Size();
  absl::StatusOr<IndexParameters> Parameters();

  // Never waits. `done` is called once the write is on disk and every read sees it: on the index's
  // own thread, where it must not wait for another write, or at once if the write is not valid.
  // After an error the write may still have taken effect, unless the disk refused its bytes.
  void Submit(Write write, std::function<void(absl::StatusOr<Written>)> done);
  // The same, waiting. An interrupt of `workers` ends a wait for another writer.
  absl::StatusOr<Written> Apply(Write write, Workers& workers, Observer& observer);
  // Far quicker in a loop: on return every read sees the write, but only after Commit() does it
  // survive a power cut, and are replaced texts erased.
  absl::StatusOr<Written> ApplyInBatch(Write write, Workers& workers, Observer& observer);
  absl::Status Commit(Workers& workers, Observer& observer);

  // Finishes all work in the background, so that no thread is left and the files stay as they are
  // until the next write. Call it before a fork.
  void Rest();
  // Commits and rests. Every later call but this one fails.
  absl::Status Close(Workers& workers, Observer& observer);

 private:
  struct State;

  OpenIndex(const IndexFolder& folder, const LazyModel& model);

  std::unique_ptr<State> state_;
};

}  // namespace nearkin
