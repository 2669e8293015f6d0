// Writes one range of a file while others write the rest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/buffer.h"
#include "storage/file.h"

namespace nearkin {

// Writes through the page cache take the file's lock, so threads would wait for one another, and a
// corpus would push everything else out of memory. The whole pages of a large range therefore go
// straight to the disk, on file systems that allow it.
class RangeWriter {
 public:
  // Creates the file if need be. `size` is exactly what will be written, or 0 if that is not known.
  static absl::StatusOr<RangeWriter> Open(const std::string& path, uint64_t offset, uint64_t size);

  absl::Status Write(std::string_view bytes);
  absl::Status Finish();

 private:
  RangeWriter() = default;

  absl::Status WriteCached(std::string_view bytes);
  absl::Status WriteHeldPages();

  File file_;
  File direct_;  // Closed if everything goes through the cache.
  uint64_t offset_ = 0;
  Buffer<char> held_;
};

}  // namespace nearkin
