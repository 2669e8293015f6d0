// A pipeline whose memory for very large items does not grow with the threads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/workers.h"

namespace nearkin {

// Workers::Pipeline(), where `bytes` gives the size of the item just produced. Once the large items
// in flight add up, none is begun until all are done and `release` has freed every slot's memory.
inline absl::Status BoundedPipeline(Workers& workers,
                                    absl::FunctionRef<absl::StatusOr<bool>(int slot)> produce,
                                    absl::FunctionRef<uint64_t(int slot)> bytes,
                                    absl::FunctionRef<absl::Status(int slot)> work,
                                    absl::FunctionRef<absl::Status(int slot)> consume,
                                    absl::FunctionRef<void()> release) {
  constexpr uint64_t kLargeBytes = 4 << 20;
  constexpr uint64_t kMostBytes = 32 << 20;
  for (bool more = true;; release()) {
    std::vector<uint64_t> held(workers.slots());
    uint64_t total = 0;
    const auto next = [&](int slot) -> absl::StatusOr<bool> {
      if (total >= kMostBytes) return false;
      NK_ASSIGN_OR_RETURN(more, produce(slot));
      const uint64_t size = more ? bytes(slot) : 0;
      total -= std::exchange(held[slot], size > kLargeBytes ? size : 0);
      total += held[slot];
      return more;
    };
    // Work that an interrupt cut short, as it does OCR, must not pass for done.
    const auto finish = [&](int slot) {
      NK_RETURN_IF_ERROR(workers.CheckInterrupt());
      return consume(slot);
    };
    NK_RETURN_IF_ERROR(workers.Pipeline(next, work, finish));
    if (!more) return absl::OkStatus();
  }
}

}  // namespace nearkin
