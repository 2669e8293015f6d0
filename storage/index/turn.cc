#include "storage/index/turn.h"

#include <fcntl.h>

#include <chrono>
#include <thread>

#include "core/platform/files.h"

namespace nearkin {

// A ticket is the time of arrival, and is shown by claiming that byte of the folder.
PlaceInQueue::PlaceInQueue(const IndexFolder& folder)
    : path_(folder.path),
      folder_(File::Open(path_, O_RDONLY | O_DIRECTORY).value_or(File())),
      ticket_(std::chrono::steady_clock::now().time_since_epoch().count()) {
  if (folder_.is_open()) ClaimByte(folder_.descriptor(), ticket_);
}

bool PlaceInQueue::IsFirst() const {
  return !folder_.is_open() || !IsAnyByteClaimedBefore(folder_.descriptor(), ticket_);
}

absl::Status PlaceInQueue::Pause(const Workers& workers, Observer& observer) {
  if (!std::exchange(noted_, true)) NoteWaiting(path_, observer);
  NK_RETURN_IF_ERROR(workers.CheckInterrupt());
  std::this_thread::sleep_for(kPause);
  return absl::OkStatus();
}

void NoteWaiting(std::string_view folder, Observer& observer) {
  observer.Note(
      fmt::format("{}: another command is writing to this index. Waiting for it to end.", folder));
}

}  // namespace nearkin
