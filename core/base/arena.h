// All that nearkin asks of oneTBB. Only Workers uses it.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>

namespace nearkin {

int AvailableProcessors();

// A limited number of threads, the caller among them. Calls may nest, and come from any thread.
class Arena {
 public:
  explicit Arena(int threads);
  ~Arena();

  // Runs `work` once for each lane below `lanes`, at the same time where threads are free.
  void RunLanes(int lanes, absl::FunctionRef<void(int lane)> work);
  // Takes items through three stages until `first` returns false. The first and the last see one
  // item at a time, in order. Each item in flight has its own slot below `slots`.
  void RunStages(int slots, absl::FunctionRef<bool(int slot)> first,
                 absl::FunctionRef<void(int slot)> middle, absl::FunctionRef<void(int slot)> last);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace nearkin
