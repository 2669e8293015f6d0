// An index has one writer at a time. The others wait their turn, in the order that they came.
#pragma once

#include <chrono>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "storage/files/file.h"
#include "storage/index/index_folder.h"

namespace nearkin {

// A place among those who want to write, in any process. It is given up when destroyed, and so by a
// crash. The queue is only for fairness: where a file system has none, everyone is first.
class PlaceInQueue {
 public:
  static constexpr std::chrono::milliseconds kPause{2};

  explicit PlaceInQueue(const IndexFolder& folder);

  bool IsFirst() const;
  // Waits a moment, and says why the first time. A thread that slept in the kernel's lock instead
  // could not be interrupted.
  absl::Status Pause(const Workers& workers, Observer& observer);

 private:
  std::string path_;
  File folder_;
  int64_t ticket_;
  bool noted_ = false;
};

void NoteWaiting(std::string_view folder, Observer& observer);

// Repeats `attempt`, which takes the folder's lock and gives a StatusOr, for as long as it is Busy.
template <typename Attempt>
auto WhenFree(const IndexFolder& folder, const Workers& workers, Observer& observer,
              Attempt attempt) -> decltype(attempt()) {
  for (PlaceInQueue place(folder);;) {
    if (place.IsFirst()) {
      auto result = attempt();
      if (!absl::IsUnavailable(result.status())) return result;
    }
    NK_RETURN_IF_ERROR(place.Pause(workers, observer));
  }
}

}  // namespace nearkin
