// Remembers what OCR found, so that a job reads no picture twice.
#pragma once

#include <absl/functional/function_ref.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "core/base/status.h"
#include "indexer/input/formats/ocr/sight.h"

namespace nearkin {

// Thread-safe. A key must do as a file's name.
class SightCache {
 public:
  // From now on, results are files in `folder`, which later runs and other machines find too.
  void KeepIn(std::string folder);

  // Waits if another thread is making it. A failure is not remembered.
  absl::StatusOr<Sight> FindOrMake(const std::string& key,
                                   absl::FunctionRef<absl::StatusOr<Sight>()> make);

 private:
  std::optional<Sight> Find(const std::string& key);
  void Keep(const std::string& key, const Sight& sight);

  std::mutex mutex_;
  std::condition_variable made_;
  std::set<std::string> being_made_;
  std::string folder_;
  std::map<std::string, std::string> in_memory_;
  size_t memory_bytes_ = 0;
};

}  // namespace nearkin
