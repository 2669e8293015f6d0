#include "core/base/workers.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <mutex>

namespace nearkin {
namespace {

class FirstError {
 public:
  bool failed() const { return failed_.load(); }
  absl::Status status() const { return status_; }

  void Record(const absl::Status& status) {
    if (status.ok()) return;
    const std::lock_guard lock(mutex_);
    status_.Update(status);
    failed_ = true;
  }

 private:
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  absl::Status status_;
};

}  // namespace

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {}

  // Isolated, so that a thread that waits for an inner call does not start an outer item and hold
  // the memory of both.
  void Run(absl::FunctionRef<void()> call) {
    arena.execute([&] { tbb::this_task_arena::isolate(call); });
  }

  tbb::task_arena arena;
};

Workers::Workers(int threads) : threads_(threads) {
  if (threads == 1) return;
  const int processors = tbb::info::default_concurrency();
  threads_ = threads <= 0 ? processors : std::min(threads, processors);
  if (threads_ > 1) arena_ = std::make_unique<Arena>(threads_);
}

Workers::~Workers() = default;

absl::Status Workers::CheckInterrupt() const {
  return interrupted_ && interrupted_() ? absl::CancelledError("interrupted") : absl::OkStatus();
}

absl::Status Workers::ForEach(size_t count, absl::FunctionRef<absl::Status(size_t, int)> work,
                              int lanes) {
  FirstError error;
  std::atomic<size_t> next = 0;
  const auto run_lane = [&](int slot) {
    for (size_t index = next++; index < count && !error.failed(); index = next++) {
      error.Record(CheckInterrupt());
      if (!error.failed()) error.Record(work(index, slot));
    }
  };
  lanes =
      static_cast<int>(std::min<size_t>(count, lanes > 0 ? std::min(lanes, threads_) : threads_));
  if (lanes <= 1) {
    run_lane(0);
  } else {
    arena_->Run([&] { tbb::parallel_for(0, lanes, run_lane, tbb::simple_partitioner()); });
  }
  return error.status();
}

absl::Status Workers::Pipeline(absl::FunctionRef<absl::StatusOr<bool>(int)> produce,
                               absl::FunctionRef<absl::Status(int)> work,
                               absl::FunctionRef<absl::Status(int)> consume) {
  if (!arena_) {
    while (true) {
      NK_RETURN_IF_ERROR(CheckInterrupt());
      NK_ASSIGN_OR_RETURN(const bool more, produce(0));
      if (!more) return absl::OkStatus();
      NK_RETURN_IF_ERROR(work(0));
      NK_RETURN_IF_ERROR(consume(0));
    }
  }
  // An error is reported when its item's turn comes, so that the items before it are consumed
  // and the outcome is that of one thread.
  FirstError error;
  std::vector<absl::Status> outcomes(slots());
  size_t produced = 0;
  bool ended = false;
  const auto first = [&](tbb::flow_control& flow) {
    // Items leave in order, so the slot of the item slots() places back is free.
    const int slot = static_cast<int>(produced++ % slots());
    error.Record(CheckInterrupt());
    const absl::StatusOr<bool> more = ended || error.failed() ? false : produce(slot);
    if (more.ok() && !*more) flow.stop();
    ended = !more.ok();
    outcomes[slot] = more.status();
    return slot;
  };
  const auto middle = [&](int slot) {
    if (outcomes[slot].ok() && !error.failed()) outcomes[slot] = work(slot);
    return slot;
  };
  const auto last = [&](int slot) {
    if (!error.failed()) error.Record(outcomes[slot].ok() ? consume(slot) : outcomes[slot]);
  };
  arena_->Run([&] {
    using tbb::filter_mode;
    tbb::parallel_pipeline(slots(),
                           tbb::make_filter<void, int>(filter_mode::serial_in_order, first) &
                               tbb::make_filter<int, int>(filter_mode::parallel, middle) &
                               tbb::make_filter<int, void>(filter_mode::serial_in_order, last));
  });
  return error.status();
}

}  // namespace nearkin
