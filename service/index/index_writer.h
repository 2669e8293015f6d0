// The writes of an open index. Those that wait together go to the journal with one sync. The
// journal is folded into a commit when it is full, when a removed text must leave the files, and
// when the writes have stopped for a second. Writes go on meanwhile, to its next file.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "service/index/editor.h"
#include "service/index/index_follower.h"
#include "storage/index/turn.h"

namespace nearkin {

// Thread-safe. It has a thread only while there is work, and holds the index's lock only for one
// group of writes or one fold, so that other writers get their turns.
class IndexWriter {
 public:
  using Done = std::function<void(absl::StatusOr<Written>)>;

  IndexWriter(IndexFollower& index, LazyModel model) : index_(index), model_(std::move(model)) {}
  ~IndexWriter() { Rest(); }

  // Gives a ticket for Withdraw(). A write with nothing in it is done when all earlier ones are.
  uint64_t Submit(Write write, Done done);
  // True if `done` will not be called, and the write's views are no longer needed.
  bool Withdraw(uint64_t ticket);
  bool waits_for_turn() const { return waits_for_turn_; }
  // Writes on this thread, and does not wait for the disk. Nothing if it would have to wait at all.
  std::optional<absl::StatusOr<Written>> TryWithoutSync(const Write& write);
  // Waits until no work is left, and the thread has ended.
  void Rest();

 private:
  using Clock = std::chrono::steady_clock;
  struct Job {
    uint64_t ticket;
    Write write;
    Done done;
    absl::StatusOr<Written> result;
  };
  struct Fold {
    Snapshot folded;
    std::vector<Job> waiting;
    std::future<absl::StatusOr<Snapshot>> commit;
  };

  // The caller holds mutex_.
  void Start();
  void Run();
  // Does what can be done now. False if nothing is left to do.
  bool Step(bool idle);

  // The caller of these holds work_mutex_.
  absl::Status TakeTurn();
  void EndTurn();
  void Weigh();
  bool MustFoldFirst() const;
  bool IsFoldDue(bool idle) const;
  // Whether any file may still hold a removed text.
  bool HasRemains() const;
  // Appends what has changed since `before`, or else takes it back.
  absl::Status Append(const Snapshot& before);
  void WriteGroup();
  void StartFold();
  void FinishFold();
  std::vector<Job> Take(std::vector<Job>& jobs);
  void Finish(std::vector<Job> jobs, const absl::Status& status);

  IndexFollower& index_;
  const LazyModel model_;
  std::atomic<bool> waits_for_turn_ = false;
  std::atomic<bool> fold_ended_ = false;

  std::mutex work_mutex_;  // Guards what follows, and comes before mutex_.
  std::optional<PlaceInQueue> place_;
  File lock_;
  std::optional<Editor> editor_;
  std::optional<Fold> fold_;
  double load_ = 0;       // Of the journal: 1 when it is full.
  bool unsound_ = false;  // A sync has failed, so nothing after it in that file would be safe.
  Clock::time_point next_try_;  // After a fold has failed.
  Clock::time_point erase_by_ = Clock::time_point::max();
  uint64_t erased_generation_ = 0;  // The last commit whose removals are known to be in no file.
  std::vector<Job> finished_;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable woken_;
  std::condition_variable ended_;
  bool has_news_ = false;
  bool running_ = false;
  bool resting_ = false;
  uint64_t tickets_ = 0;
  Clock::time_point idle_from_;
  std::vector<Job> queue_;
  std::vector<Job> unerased_;  // They are on disk, and wait for the next fold.
  std::thread thread_;
};

}  // namespace nearkin
