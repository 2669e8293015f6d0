// A file that is read from the disk only where it is looked at.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

// Read-only. Copies share the mapping. The file may be replaced meanwhile, but not cut short.
class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Open(const std::string& path);

  std::string_view bytes() const { return {start_.get(), size_}; }
  // Takes what was read out of this process's memory. It is read again if it is needed.
  void Forget() const;

 private:
  std::shared_ptr<char> start_;
  size_t size_ = 0;
};

}  // namespace nearkin
