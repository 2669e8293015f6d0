// Keeps a snapshot of an index up to date with what any process writes.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "service/index/searcher_pool.h"
#include "storage/index/journal.h"

namespace nearkin {

// What a file was like at one moment.
class FileStamp {
 public:
  FileStamp() = default;  // Never current.
  explicit FileStamp(std::string path);

  bool exists() const { return std::get<0>(state_) != 0; }
  bool IsCurrent() const { return !path_.empty() && state_ == Stat(path_); }

 private:
  using State = std::tuple<uint64_t, int64_t, int64_t>;  // Inode, size and time of change.
  static State Stat(const std::string& path);

  std::string path_;
  State state_;
};

// Thread-safe, but for the calls of the writer.
class IndexFollower {
 private:
  struct Commit;

 public:
  // Immutable.
  struct View {
    bool IsLatest() const;

    Snapshot snapshot;
    std::shared_ptr<SearcherPool> searchers;
    std::shared_ptr<const Commit> commit;
    FileStamp journal;
    FileStamp next_journal;
  };

  explicit IndexFollower(IndexFolder folder) : folder_(std::move(folder)), journal_(folder_, 0) {}

  const IndexFolder& folder() const { return folder_; }
  // Has all that was acknowledged before the call. It waits for no writer.
  absl::StatusOr<std::shared_ptr<const View>> Latest();
  // The same, or null if files would have to be read first.
  std::shared_ptr<const View> LatestAtHand();
  // What readers see, whether or not it is the latest.
  std::optional<Snapshot> Shown();
  // Every later call fails. False, with nothing done, while the writer is at work.
  bool Close();

  // For the one writer, who holds the index's lock from the first of these to the second. Between
  // them it may use all that follows. The first is false if the tables need a rebuild instead.
  absl::StatusOr<bool> BeginWriting();
  void EndWriting();

  Snapshot& snapshot() { return *snapshot_; }
  Journal& journal() { return journal_; }
  SearcherPool& searchers() { return *searchers_; }
  // Lets readers see the snapshot.
  void Publish();
  // As Snapshot::Rebase().
  void Rebase(const Snapshot& folded, const Snapshot& commit);
  // Reads all from the files again, before the next use.
  void Distrust() { commit_ = nullptr; }

 private:
  std::shared_ptr<const View> view();
  void Show(std::shared_ptr<const View> view);
  // The caller of these holds mutex_.
  absl::Status CatchUp(bool to_write);
  absl::Status Reopen();
  absl::Status ReadJournal();

  const IndexFolder folder_;
  std::atomic<bool> writing_ = false;  // Then nobody else changes the index.
  std::mutex view_mutex_;              // Held only to copy or set the pointer.
  std::shared_ptr<const View> view_;

  std::mutex mutex_;  // Guards what follows, unless it is the writer's.
  bool closed_ = false;
  std::shared_ptr<const Commit> commit_;
  std::weak_ptr<const Commit> marked_;  // The last whose marker was found to be up to date.
  std::optional<Snapshot> snapshot_;
  bool is_rebuilt_copy_ = false;
  Journal journal_;
  std::shared_ptr<SearcherPool> searchers_;
};

}  // namespace nearkin
