#include "core/platform/mapped_file.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace nearkin {

absl::StatusOr<MappedFile> MappedFile::Open(const std::string& path) {
  // A named pipe would otherwise wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return SystemError(path, "open", errno);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  struct stat info;
  if (fstat(descriptor, &info) != 0) return SystemError(path, "read", errno);
  if (!S_ISREG(info.st_mode)) return BadInput("{}: this is not a plain file.", path);
  MappedFile file;
  file.size_ = info.st_size;
  if (file.size_ == 0) return file;
  void* start = mmap(nullptr, file.size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return SystemError(path, "read", errno);
  file.start_.reset(static_cast<char*>(start), [size = file.size_](char* at) { munmap(at, size); });
  return file;
}

void MappedFile::Forget() const { madvise(start_.get(), size_, MADV_DONTNEED); }

}  // namespace nearkin
