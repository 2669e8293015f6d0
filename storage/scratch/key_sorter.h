// Sorts any number of 128-bit keys in a fixed amount of memory, with a vectorised sort.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/buffer.h"
#include "storage/files/file.h"

namespace nearkin {

using WideKey = __uint128_t;

// Add() everything, then read as from an ItemReader.
class KeySorter {
 public:
  // What does not fit in `memory` goes to a nameless file in `folder`.
  KeySorter(std::string folder, size_t memory)
      : folder_(std::move(folder)), most_keys_(std::max<size_t>(memory / sizeof(WideKey), 1)) {}

  // Adds each key plus `offset`.
  absl::Status Add(std::span<const WideKey> keys, uint64_t offset = 0);

  // The least key that is left. Null at the end, and after an error.
  const WideKey* Peek() {
    if (next_ >= ready_ && status_.ok()) status_ = Refill();
    return next_ < ready_ ? &keys_[next_] : nullptr;
  }
  void Pop() { ++next_; }

  const absl::Status& status() const { return status_; }

 private:
  // A sorted stretch of the file, in keys. `held` has been read, and not yet given out.
  struct Run {
    uint64_t next;
    uint64_t end;
    Buffer<WideKey> held;
  };

  absl::Status Spill();
  absl::Status Refill();
  absl::Status TakeFromRuns();

  std::string folder_;
  size_t most_keys_;
  Buffer<WideKey> keys_;
  bool reading_ = false;
  size_t next_ = 0;
  size_t ready_ = 0;
  File file_;
  std::vector<Run> runs_;
  absl::Status status_;
};

}  // namespace nearkin
