// One step of a job: tasks that can run in any order, anywhere, once the stage before is done.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "core/base/observer.h"
#include "core/base/workers.h"

namespace nearkin {

// What one running task may use.
struct TaskResources {
  Workers& workers;
  Observer& observer;
  size_t memory;
};

struct Stage {
  // In `tasks`: a task for each piece of the corpus, which advances the observer by its bytes.
  static constexpr size_t kEachPiece = ~size_t{0};

  std::string_view name;
  size_t tasks;
  // Must write the task file at Job::PathOf(), with the same bytes whatever its resources.
  std::function<absl::Status(size_t task, const TaskResources&)> run;
  // Optional, for tasks that can use several threads: the work of each, in any unit.
  std::function<absl::StatusOr<uint64_t>(size_t task)> weigh;
  bool in_order = false;  // Its tasks run here, each after the one before.
};

// The stage that writes into the result. It alone is run again after the machine has restarted.
inline constexpr std::string_view kWriteStage = "write";

// Runs the listed tasks of a stage somewhere else, and returns when all are done.
using StageRunner =
    std::function<absl::Status(std::string_view stage, std::span<const size_t> tasks, Observer&)>;

}  // namespace nearkin
