#include "service/index/index_writer.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <new>
#include <utility>

#include "indexer/rebuild.h"
#include "storage/index/recent_documents.h"
#include "storage/index/store.h"

namespace nearkin {
namespace {

// Of records and texts: about 16 MB of prose, which another process needs a tenth of a second to
// make keys for. A fold's fixed cost is then a small part of its time.
constexpr double kFullBytes = 24 << 20;
constexpr double kFullChanges = 8 << 10;
// Writes wait for a fold once the journal is so many times full, which bounds memory.
constexpr double kMostLoad = 4;
constexpr std::chrono::seconds kIdleAfter(1);
constexpr std::chrono::seconds kEraseWithin(5);
constexpr std::chrono::seconds kRetryAfter(1);

absl::StatusOr<Snapshot> FoldAndReopen(const Snapshot& folded, uint64_t next_journal) try {
  Workers alone(1);  // The other processors are for queries.
  NK_ASSIGN_OR_RETURN(Manifest manifest, Store::Fold(folded, next_journal, alone));
  const IndexFolder& folder = folded.folder();
  NK_ASSIGN_OR_RETURN(auto database, Database::OpenToRead(folder.database(), folder.env));
  return Snapshot(folder, std::move(database), std::move(manifest), Snapshot::kDefaultPageMemory,
                  &folded);
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("out of memory.");
}

// A document that is not there may have been removed a moment ago, and not be erased yet.
bool WaitsForErasure(const Write& write, const Written& written) {
  return !write.erase_later && (!write.remove.empty() || write.add.empty() ||
                                written.counts.replaced + written.counts.updated > 0);
}

}  // namespace

uint64_t IndexWriter::Submit(Write write, Done done) {
  const std::lock_guard lock(mutex_);
  queue_.push_back({++tickets_, std::move(write), std::move(done), Written()});
  has_news_ = true;
  Start();
  return tickets_;
}

bool IndexWriter::Withdraw(uint64_t ticket) {
  const std::lock_guard lock(mutex_);
  const auto is_it = [&](const Job& job) { return job.ticket == ticket; };
  return std::erase_if(queue_, is_it) + std::erase_if(unerased_, is_it) > 0;
}

std::optional<absl::StatusOr<Written>> IndexWriter::TryWithoutSync(const Write& write) {
  const std::lock_guard work(work_mutex_);
  if (!TakeTurn().ok()) return std::nullopt;
  const absl::Cleanup end = [&] { EndTurn(); };
  if (MustFoldFirst()) return std::nullopt;
  const Snapshot before = index_.snapshot();
  absl::StatusOr<Written> written = editor_->Apply(write, index_.searchers());
  if (absl::Status appended = Append(before); !appended.ok()) return appended;
  const std::lock_guard lock(mutex_);
  has_news_ |= IsFoldDue(/*idle=*/false);
  Start();
  return written;
}

void IndexWriter::Rest() {
  std::unique_lock lock(mutex_);
  while (running_) {
    resting_ = has_news_ = true;
    woken_.notify_one();
    ended_.wait(lock);
  }
  if (thread_.joinable()) thread_.join();
}

void IndexWriter::Start() {
  idle_from_ = Clock::now() + kIdleAfter;
  if (!running_) {
    if (thread_.joinable()) thread_.join();
    thread_ = std::thread(&IndexWriter::Run, this);
    running_ = true;
  }
  if (has_news_) woken_.notify_one();
}

void IndexWriter::Run() {
  std::unique_lock lock(mutex_);
  const auto is_idle = [&] { return queue_.empty() && (resting_ || Clock::now() >= idle_from_); };
  while (true) {
    has_news_ = false;
    const bool idle = is_idle();
    lock.unlock();
    const bool busy = Step(idle);
    lock.lock();
    if (!busy && idle && is_idle()) break;
    Clock::time_point until = idle ? Clock::now() + kIdleAfter : idle_from_;
    if (waits_for_turn_) until = Clock::now() + PlaceInQueue::kPause;
    woken_.wait_until(lock, until, [&] { return has_news_ || (!idle && !busy && is_idle()); });
  }
  running_ = resting_ = false;
  ended_.notify_all();
}

bool IndexWriter::Step(bool idle) {
  std::unique_lock work(work_mutex_);
  if (fold_ended_.exchange(false)) FinishFold();
  const auto has = [&](const std::vector<Job>& jobs) {
    const std::lock_guard lock(mutex_);
    return !jobs.empty();
  };
  const bool awaited = has(queue_) || has(unerased_);
  const absl::Status turn = awaited || IsFoldDue(idle) ? TakeTurn() : absl::CancelledError();
  if (turn.ok()) {
    if (!MustFoldFirst()) WriteGroup();
    const bool needed = has(unerased_) || (MustFoldFirst() && has(queue_));
    if (!fold_ && (needed || IsFoldDue(idle))) StartFold();
    EndTurn();
  } else if (!absl::IsUnavailable(turn) && !absl::IsCancelled(turn)) {
    Finish(Take(queue_), turn);
    Finish(Take(unerased_), turn);
    load_ = 0;
  }
  // If nobody waits, the writer who has the lock can fold the journal.
  waits_for_turn_ = absl::IsUnavailable(turn) && (awaited || !idle);
  if (!waits_for_turn_) place_.reset();
  const bool busy = waits_for_turn_ || fold_;
  if (idle && !busy) editor_.reset();
  std::vector<Job> finished = std::exchange(finished_, {});
  const std::optional<Snapshot> written = turn.ok() ? index_.Shown() : std::nullopt;
  work.unlock();

  for (Job& job : finished) job.done(std::move(job.result));
  if (written) written->recent().Prepare(written->recently_added()).IgnoreError();
  return busy;
}

absl::Status IndexWriter::TakeTurn() {
  while (!lock_.is_open()) {
    if (!place_) place_.emplace(index_.folder());
    if (!place_->IsFirst()) return Busy("another writer came first.");
    absl::StatusOr<File> lock = index_.folder().Lock();
    if (!absl::IsUnavailable(lock.status())) place_.reset();
    NK_RETURN_IF_ERROR(lock.status());
    NK_ASSIGN_OR_RETURN(const bool began, index_.BeginWriting());
    if (began) {
      lock_ = *std::move(lock);
      Weigh();
    } else {
      *lock = File();
      Workers alone(1);
      Observer quiet;
      NK_RETURN_IF_ERROR(RebuildForTheseRules(index_.folder(), alone, quiet));
    }
  }
  if (!editor_) editor_.emplace(index_.snapshot(), model_);
  return absl::OkStatus();
}

void IndexWriter::EndTurn() {
  if (fold_) return index_.Publish();
  index_.EndWriting();
  lock_ = File();
}

void IndexWriter::Weigh() {
  const Snapshot& snapshot = index_.snapshot();
  const size_t changes = snapshot.recently_added() + snapshot.recently_removed();
  load_ = std::max(static_cast<double>(snapshot.recent().bytes()) / kFullBytes,
                   static_cast<double>(changes) / kFullChanges);
  erase_by_ = snapshot.recently_removed() > 0 ? std::min(erase_by_, Clock::now() + kEraseWithin)
                                              : Clock::time_point::max();
}

bool IndexWriter::MustFoldFirst() const { return unsound_ || load_ >= kMostLoad; }

bool IndexWriter::IsFoldDue(bool idle) const {
  const Clock::time_point now = Clock::now();
  return !fold_ && load_ > 0 && (idle || load_ >= 1 || now >= erase_by_) && now >= next_try_;
}

bool IndexWriter::HasRemains() const {
  // The writer of the last commit may have been killed, or have found the disk full.
  const Snapshot& snapshot = index_.snapshot();
  return snapshot.recently_removed() > 0 || (!snapshot.manifest().erasing.empty() &&
                                             snapshot.manifest().generation != erased_generation_);
}

absl::Status IndexWriter::Append(const Snapshot& before) {
  const Changes changes = index_.snapshot().ChangesSince(before);
  absl::Status status = changes.empty() ? absl::OkStatus() : index_.journal().Append(changes);
  if (!status.ok()) index_.snapshot().RollBack(before);
  Weigh();
  return status;
}

void IndexWriter::WriteGroup() {
  std::vector<Job> group = Take(queue_);
  if (group.empty()) return;
  const Snapshot before = index_.snapshot();
  for (Job& job : group) job.result = editor_->Apply(job.write, index_.searchers());
  absl::Status status = Append(before);
  if (status.ok()) {
    // Even with no change: an answer may rest on one that nobody has synced.
    status = index_.journal().Sync();
    unsound_ = !status.ok();
  }
  if (status.ok() && HasRemains()) {
    const auto waiting = std::stable_partition(group.begin(), group.end(), [](const Job& job) {
      return !job.result.ok() || !WaitsForErasure(job.write, *job.result);
    });
    const std::lock_guard lock(mutex_);
    std::move(waiting, group.end(), std::back_inserter(unerased_));
    group.erase(waiting, group.end());
  }
  Finish(std::move(group), status);
}

void IndexWriter::StartFold() {
  Journal& journal = index_.journal();
  if (index_.snapshot().has_recent_changes()) {
    // What goes to the next file may rest on all of this one.
    unsound_ = unsound_ || !journal.Sync().ok();
    journal.Seal();
  }
  fold_.emplace(Fold{index_.snapshot(), Take(unerased_)});
  fold_->commit = std::async(std::launch::async, [this, next_journal = journal.number()] {
    absl::StatusOr<Snapshot> commit = FoldAndReopen(fold_->folded, next_journal);
    const std::lock_guard lock(mutex_);
    fold_ended_ = has_news_ = true;
    woken_.notify_one();
    return commit;
  });
}

void IndexWriter::FinishFold() {
  const absl::StatusOr<Snapshot> commit = fold_->commit.get();
  if (commit.ok()) {
    index_.Rebase(fold_->folded, *commit);
    index_.snapshot().recent().Prepare(index_.snapshot().recently_added()).IgnoreError();
    unsound_ = false;
    erased_generation_ = commit->manifest().generation;
    erase_by_ = Clock::time_point::max();
    Weigh();
  } else {
    index_.Distrust();
    next_try_ = Clock::now() + kRetryAfter;
    if (MustFoldFirst()) Finish(Take(queue_), commit.status());
  }
  Finish(std::move(fold_->waiting),
         At("the change is made, but what it removed is not yet erased", commit.status()));
  fold_.reset();
  EndTurn();
}

std::vector<IndexWriter::Job> IndexWriter::Take(std::vector<Job>& jobs) {
  const std::lock_guard lock(mutex_);
  return std::exchange(jobs, {});
}

void IndexWriter::Finish(std::vector<Job> jobs, const absl::Status& status) {
  for (Job& job : jobs) {
    if (!status.ok()) job.result = status;
    finished_.push_back(std::move(job));
  }
}

}  // namespace nearkin
