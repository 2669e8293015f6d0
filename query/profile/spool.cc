#include "query/profile/spool.h"

#include <filesystem>

#include "core/base/bytes.h"

namespace nearkin {

absl::StatusOr<Spool> Spool::Create(std::string folder) {
  if (folder.empty()) {
    std::error_code error;
    folder = std::filesystem::temp_directory_path(error);
    if (error) return SystemError("TMPDIR", "use", error.value());
  }
  NK_ASSIGN_OR_RETURN(File file, File::CreateTemporary(folder));
  return Spool(std::move(file));
}

absl::Status Spool::Write(std::string_view chunk) {
  if (chunk.empty()) return absl::OkStatus();
  std::string header;
  PutFixed<uint64_t>(header, chunk.size());
  size_ += header.size() + chunk.size();
  NK_RETURN_IF_ERROR(file_.Write(header));
  return file_.Write(chunk);
}

absl::Status Spool::ReadBytes(void* out, size_t bytes) {
  return file_.ReadAt(std::exchange(read_, read_ + bytes), {static_cast<char*>(out), bytes});
}

}  // namespace nearkin
