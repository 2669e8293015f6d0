#include "storage/range_writer.h"

#include <fcntl.h>

#include <algorithm>

namespace nearkin {
namespace {

// A multiple of any disk's block and any processor's page.
constexpr uint64_t kAlignment = 64 << 10;
// A Buffer this large begins on a page.
constexpr size_t kHeldBytes = 2 << 20;

}  // namespace

absl::StatusOr<RangeWriter> RangeWriter::Open(const std::string& path, uint64_t offset,
                                              uint64_t size) {
  RangeWriter writer;
  writer.offset_ = offset;
  NK_ASSIGN_OR_RETURN(writer.file_, File::Open(path, O_WRONLY | O_CREAT));
  // Only space that is already the file's is written without its lock. If there is no room, the
  // write will say so.
  if (size < kHeldBytes || fallocate(writer.file_.descriptor(), 0, offset, size) != 0)
    return writer;
  writer.direct_ = File::Open(path, O_WRONLY | O_DIRECT).value_or(File());
  writer.held_.reserve(kHeldBytes);
  return writer;
}

absl::Status RangeWriter::Write(std::string_view bytes) {
  if (!direct_.is_open()) return WriteCached(bytes);
  const std::string_view head = bytes.substr(0, -offset_ % kAlignment);
  NK_RETURN_IF_ERROR(WriteCached(head));
  for (bytes.remove_prefix(head.size()); !bytes.empty();) {
    const std::string_view part = bytes.substr(0, kHeldBytes - held_.size());
    Append(held_, part);
    bytes.remove_prefix(part.size());
    if (held_.size() == kHeldBytes) NK_RETURN_IF_ERROR(WriteHeldPages());
  }
  return absl::OkStatus();
}

absl::Status RangeWriter::Finish() {
  NK_RETURN_IF_ERROR(WriteHeldPages());
  return WriteCached(View(held_));
}

absl::Status RangeWriter::WriteCached(std::string_view bytes) {
  return file_.WriteAt(std::exchange(offset_, offset_ + bytes.size()), bytes);
}

absl::Status RangeWriter::WriteHeldPages() {
  const size_t size = held_.size() / kAlignment * kAlignment;
  NK_RETURN_IF_ERROR(direct_.WriteAt(offset_, View(held_).substr(0, size)));
  offset_ += size;
  held_.erase(held_.begin(), held_.begin() + size);
  return absl::OkStatus();
}

}  // namespace nearkin
