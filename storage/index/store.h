// The one writer of an index.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "storage/files/file.h"
#include "storage/index/index_folder.h"
#include "storage/index/record_files.h"
#include "storage/index/segment_writer.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// Changes become visible, all at once and durably, at Commit(). After an error, all later changes
// fail too: open a new Store. Not thread-safe.
class Store {
 public:
  // Takes the lock or is Busy, and commits what the journal holds. With
  // `first`, a vacant folder becomes an empty index with that manifest, which is removed again
  // unless it commits. Its commits then come after the generation of `first`.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const IndexFolder& folder, Workers& workers,
                                                     const Manifest* first = nullptr);
  // Commits the recent changes of the latest snapshot, which are all that the files of the journal
  // before `next_journal` hold, and merges. The caller holds the lock.
  static absl::StatusOr<Manifest> Fold(const Snapshot& snapshot, uint64_t next_journal,
                                       Workers& workers);
  // Finishes the latest snapshot's commit, whose writer failed or was killed before the marker was
  // replaced. The caller holds the lock.
  static absl::Status Settle(const Snapshot& snapshot);
  ~Store();

  // The last commit. It is replaced by the next.
  const Snapshot& snapshot() const { return *snapshot_; }

  // `record` is encoded. The caller keeps names unique.
  absl::StatusOr<DocumentNumber> Add(std::string_view record, const DocumentKeys& keys);
  // A document that is committed or was just added, and not yet removed.
  void Remove(DocumentNumber number, uint64_t text_bytes);
  // Whether the batch has used its memory, so that it is time to commit.
  bool full() const;

  // When it returns, the records of removed documents are in no file.
  absl::Status Commit();
  // Commits, and merges small segments and files so that lookups stay fast. With `thorough`, leaves
  // one segment with no trace of removed documents.
  absl::Status Finish(Observer& observer, bool thorough = false);

 private:
  Store(File lock, std::unique_ptr<Snapshot> snapshot, Workers& workers);

  // Runs a change unless an earlier one has failed.
  absl::Status Change(absl::FunctionRef<absl::Status()> change);
  absl::Status StartStaging();
  // Also finishes whatever the last writer left half done.
  absl::Status OpenDatabase();
  absl::Status CommitRecentChanges(uint64_t next_journal);
  // The journal goes on with that file.
  absl::Status WriteBatch(uint64_t next_journal);
  absl::Status Tidy(bool thorough);
  absl::Status Merge(size_t from);
  // Ingests `files` and the segment in `out` with next_ as their manifest.
  absl::Status Publish(SortedWriter& out, std::vector<std::string> files);
  absl::Status DropGarbage();
  absl::Status JoinRecordFiles(bool thorough);

  File lock_;
  bool provisional_ = false;  // This store made the index, and has not yet committed.
  bool staging_ = false;
  absl::Status failure_;
  IndexFolder folder_;
  Workers& workers_;
  std::shared_ptr<Database> database_;  // Null until the first commit.
  std::unique_ptr<Snapshot> snapshot_;

  Manifest next_;  // Its `erasing` is not yet in order.
  SegmentBuilder builder_;
  std::optional<RecordWriter> records_;
};

}  // namespace nearkin
