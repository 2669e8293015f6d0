#include "service/index/index_follower.h"

#include <sys/stat.h>

#include "core/platform/files.h"
#include "indexer/rebuild.h"
#include "storage/index/store.h"

namespace nearkin {

FileStamp::FileStamp(std::string path) : path_(std::move(path)), state_(Stat(path_)) {}

FileStamp::State FileStamp::Stat(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return {};
  return {info.st_ino, info.st_size, ModifiedNanoseconds(info)};
}

// Made before the commit is read, so that one in between only makes it look older than it is.
struct IndexFollower::Commit {
  explicit Commit(const IndexFolder& folder)
      : open_marker(File::OpenToRead(folder.marker()).value_or(File())),
        marker(folder.marker()),
        current(folder.database() + "/CURRENT") {
    const std::string name = ReadFile(folder.database() + "/CURRENT").value_or("");
    files = FileStamp(fmt::format("{}/{}", folder.database(), name.substr(0, name.find('\n'))));
  }

  // A reader may miss a commit whose writer died before it replaced the marker, since nobody was
  // told of that one. A writer may not.
  bool IsLatest(bool to_write) const {
    return marker.IsCurrent() && (!to_write || (current.IsCurrent() && files.IsCurrent()));
  }

  File open_marker;  // No new file can take the inode of one that is held open.
  FileStamp marker;
  FileStamp current;
  FileStamp files;  // RocksDB's list of them.
};

// The marker comes last, since it is replaced before a journal is deleted.
bool IndexFollower::View::IsLatest() const {
  return journal.IsCurrent() && (!journal.exists() || next_journal.IsCurrent()) && commit &&
         commit->IsLatest(/*to_write=*/false);
}

std::shared_ptr<const IndexFollower::View> IndexFollower::view() {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

void IndexFollower::Show(std::shared_ptr<const View> view) {
  const std::lock_guard lock(view_mutex_);
  view_.swap(view);  // The old one is closed after the lock is released.
}

std::shared_ptr<const IndexFollower::View> IndexFollower::LatestAtHand() {
  while (true) {
    // In this order, a view from before the writer began cannot pass for the latest.
    const bool writing = writing_;
    std::shared_ptr<const View> current = view();
    if (writing || !current || current->IsLatest()) return current;
    if (!writing_ && view() == current) return nullptr;  // Or the change was the writer's own.
  }
}

absl::StatusOr<std::shared_ptr<const IndexFollower::View>> IndexFollower::Latest() {
  if (std::shared_ptr<const View> current = LatestAtHand()) return current;
  const std::lock_guard lock(mutex_);
  if (!writing_) NK_RETURN_IF_ERROR(CatchUp(/*to_write=*/false));
  return view();
}

std::optional<Snapshot> IndexFollower::Shown() {
  const std::shared_ptr<const View> current = view();
  return current ? std::optional(current->snapshot) : std::nullopt;
}

bool IndexFollower::Close() {
  const std::lock_guard lock(mutex_);
  if (writing_) return false;
  closed_ = true;
  Show(nullptr);
  commit_ = nullptr;
  searchers_ = nullptr;
  snapshot_.reset();
  journal_ = Journal(folder_, 0);
  return true;
}

absl::Status IndexFollower::CatchUp(bool to_write) {
  if (closed_) return BadRequest("{}: the index is closed.", folder_.path);
  if (commit_ && commit_->IsLatest(to_write)) {
    if (view()->IsLatest()) return absl::OkStatus();
    if (!is_rebuilt_copy_ && ReadJournal().ok() && commit_->IsLatest(to_write))
      return absl::OkStatus();
  }
  return Reopen();
}

absl::Status IndexFollower::Reopen() {
  Distrust();
  auto commit = std::make_shared<const Commit>(folder_);
  NK_ASSIGN_OR_RETURN(auto opened,
                      Snapshot::Open(folder_, Snapshot::kDefaultPageMemory, &journal_));
  searchers_ = std::make_shared<SearcherPool>();
  is_rebuilt_copy_ = !opened->CheckAnalyzer().ok();
  if (is_rebuilt_copy_) {
    FileStamp journal(Journal::PathOf(folder_, journal_.number()));
    FileStamp next(Journal::PathOf(folder_, journal_.number() + 1));
    Workers alone(1);
    Observer quiet;
    NK_ASSIGN_OR_RETURN(opened, OpenToSearch(folder_, alone, quiet));
    commit_ = commit;
    Show(std::make_shared<View>(View{*opened, searchers_, commit_, journal, next}));
    return absl::OkStatus();
  }
  snapshot_ = *std::move(opened);
  commit_ = std::move(commit);
  absl::Status status = ReadJournal();
  if (!status.ok()) Distrust();
  return status;
}

absl::Status IndexFollower::ReadJournal() {
  while (true) {
    // Before reading, so that what comes meanwhile is noticed later.
    const uint64_t number = journal_.number();
    FileStamp journal(Journal::PathOf(folder_, number));
    FileStamp next(Journal::PathOf(folder_, number + 1));
    NK_RETURN_IF_ERROR(
        journal_.Read([&](const Changes& changes) { return snapshot_->Apply(changes); }));
    if (journal_.number() != number) continue;
    Show(std::make_shared<View>(
        View{*snapshot_, searchers_, commit_, std::move(journal), std::move(next)}));
    return absl::OkStatus();
  }
}

absl::StatusOr<bool> IndexFollower::BeginWriting() {
  const std::lock_guard lock(mutex_);
  NK_RETURN_IF_ERROR(CatchUp(/*to_write=*/true));
  if (is_rebuilt_copy_) return false;
  // Those who go by the marker must come to read this journal, or else refuse the index.
  if (commit_ != marked_.lock()) {
    NK_ASSIGN_OR_RETURN(const Manifest marker, folder_.ReadMarker());
    if (marker.generation < snapshot_->manifest().generation) {
      // That commit may not even be on disk yet.
      NK_RETURN_IF_ERROR(Store::Settle(*snapshot_));
      NK_RETURN_IF_ERROR(Reopen());
    } else if (marker.format < kIndexFormat) {
      NK_RETURN_IF_ERROR(folder_.WriteMarker(snapshot_->manifest()));
      commit_ = std::make_shared<const Commit>(folder_);
    }
    marked_ = commit_;
  }
  writing_ = true;
  return true;
}

void IndexFollower::EndWriting() {
  Show(std::make_shared<View>(View{*snapshot_, searchers_, commit_,
                                   FileStamp(Journal::PathOf(folder_, journal_.number())),
                                   FileStamp(Journal::PathOf(folder_, journal_.number() + 1))}));
  writing_ = false;
}

void IndexFollower::Publish() { Show(std::make_shared<View>(View{*snapshot_, searchers_})); }

void IndexFollower::Rebase(const Snapshot& folded, const Snapshot& commit) {
  snapshot_->Rebase(folded, commit);
  searchers_ = std::make_shared<SearcherPool>();
  marked_ = commit_ = std::make_shared<const Commit>(folder_);
}

}  // namespace nearkin
