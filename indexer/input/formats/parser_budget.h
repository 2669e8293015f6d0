// Holds a C parser to the markup limits, through the allocator that it is given. gumbo and cmark
// have no limits of their own, take quadratic time on some markup, and cannot be told to stop.
#pragma once

#include <absl/functional/function_ref.h>

#include <csetjmp>
#include <cstdint>
#include <memory_resource>

#include "core/base/status.h"

namespace nearkin {

// Owns all that the parser allocates, so its result needs no freeing.
class ParserBudget {
 public:
  // Calls `parse`, and abandons it if it passes a limit. It must hold nothing with a destructor.
  absl::Status Run(absl::FunctionRef<void()> parse);

  // As malloc, realloc and free, for the thread that is in Run().
  static void* Allocate(size_t bytes);
  static void* Reallocate(void* block, size_t bytes);
  static void Free(void* block);

 private:
  bool Affords(size_t bytes);

  std::pmr::unsynchronized_pool_resource pool_;
  std::jmp_buf escape_;
  size_t live_bytes_ = 0;
  // In nanoseconds.
  int64_t credit_ = 0;
  int64_t last_tick_ = 0;
  int64_t last_cpu_time_ = 0;
};

}  // namespace nearkin
