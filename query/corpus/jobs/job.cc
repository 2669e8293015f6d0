#include "query/corpus/jobs/job.h"

#include <algorithm>
#include <numeric>

#include "core/base/hash.h"
#include "core/text/analyzer.h"
#include "indexer/input/formats/ocr/recognizer.h"
#include "storage/scratch/task_file.h"

namespace nearkin {
namespace {

// The program, its libraries, and each thread's blocks of input.
constexpr size_t kBaseMemory = 40 << 20;
constexpr size_t kThreadMemory = 12 << 20;
constexpr size_t kLeastTaskMemory = 16 << 20;

}  // namespace

absl::StatusOr<size_t> Job::MemoryForTasks(const JobOptions& options, int threads) {
  if (options.memory != 0 && options.memory < kLeastMemory) {
    return BadRequest("`memory` is {} bytes, but must be at least {}M. It takes a unit, as in 4G.",
                      options.memory, kLeastMemory >> 20);
  }
  return (options.memory == 0 ? DefaultMemory(threads) : options.memory) - kBaseMemory;
}

void Job::Define(std::vector<Stage> stages, const JobOptions& options, uint64_t other_inputs) {
  stages_ = std::move(stages);
  // Later stages, a resumed run and other machines then need not read a scan again.
  if (options.input.recognizer) options.input.recognizer->cache().KeepIn(paths_.tasks() + "/ocr");
  std::string all = fmt::format("{} {} {}", UnicodeVersion(), corpus_.Fingerprint(), other_inputs);
  for (const Stage& stage : stages_) all += fmt::format(" {} {}", stage.name, TaskCount(stage));
  fingerprint_ =
      fmt::format("nearkin work 2 {:016x}\n", HashBytes(options.description, HashBytes(all)));
  // Nothing tells whether rows in memory are those of an earlier run.
  resumable_ =
      !options.description.empty() && std::ranges::none_of(corpus_.pieces, [](const Piece& piece) {
        return piece.inputs[0].rows != nullptr;
      });
}

size_t Job::TaskMemory(size_t tasks) const {
  return std::max(memory_ / tasks, kThreadMemory + kLeastTaskMemory) - kThreadMemory;
}

size_t Job::TaskCount(const Stage& stage) const {
  return stage.tasks == Stage::kEachPiece ? corpus_.pieces.size() : stage.tasks;
}

std::string Job::PathOf(std::string_view stage, size_t task) const {
  return fmt::format("{}/{}-{}", paths_.tasks(), stage, task);
}

absl::StatusOr<std::string> Job::MakeOutputPath(std::string_view folder, size_t source) const {
  std::string path = paths_.result(folder) + "/" + corpus_.output_names[source];
  NK_RETURN_IF_ERROR(MakeFolder(path.substr(0, path.rfind('/'))));
  return path;
}

absl::Status Job::RunStage(std::string_view name, Workers& workers, Observer& observer,
                           const StageRunner& runner) const {
  const auto stage = std::ranges::find(stages_, name, &Stage::name);
  if (stage == stages_.end()) return BadRequest("the run has no stage {}.", name);
  std::vector<size_t> tasks;
  for (size_t task = 0; task < TaskCount(*stage); ++task) {
    if (!IsIntactTaskFile(PathOf(name, task))) tasks.push_back(task);
  }
  const std::string title =
      fmt::format("{}/{} {}", stage - stages_.begin() + 1, stages_.size(), name);
  if (!runner) return RunHere(*stage, tasks, title, workers, observer);
  observer.Begin(title, tasks.size(), Observer::Unit::kItems);
  return runner(name, tasks, observer);
}

absl::Status Job::RunHere(const Stage& stage, std::span<const size_t> tasks, std::string_view title,
                          Workers& workers, Observer& observer) const {
  const bool reads_pieces = stage.tasks == Stage::kEachPiece;
  std::vector<uint64_t> weights(tasks.size());
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (reads_pieces) weights[i] = corpus_.pieces[tasks[i]].bytes;
    if (!stage.weigh || workers.threads() == 1) continue;
    NK_ASSIGN_OR_RETURN(weights[i], stage.weigh(tasks[i]));
  }
  const uint64_t total = std::reduce(weights.begin(), weights.end());
  observer.Begin(title, reads_pieces ? total : tasks.size(),
                 reads_pieces ? Observer::Unit::kBytes : Observer::Unit::kItems);
  const auto run = [&](size_t task, Workers& own, size_t memory) {
    NK_RETURN_IF_ERROR(stage.run(task, {own, observer, memory}));
    if (!reads_pieces) observer.Advance(1);
    return absl::OkStatus();
  };

  const int lanes = static_cast<int>(
      std::clamp<size_t>(memory_ / (kThreadMemory + kLeastTaskMemory), 1, workers.threads()));
  // A task too large to balance against the others gets all the threads and memory to itself.
  std::vector<size_t> small;
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (lanes == workers.threads() && (stage.in_order || weights[i] * 2 * lanes > total)) {
      NK_RETURN_IF_ERROR(run(tasks[i], workers, memory_ - lanes * kThreadMemory));
    } else {
      small.push_back(tasks[i]);
    }
  }
  const size_t share = TaskMemory(std::clamp<size_t>(small.size(), 1, lanes));
  const auto run_alone = [&](size_t i, int) {
    Workers alone(1);
    alone.set_interrupt([&] { return !workers.CheckInterrupt().ok(); });
    return run(small[i], alone, share);
  };
  if (!stage.in_order) return workers.ForEach(small.size(), run_alone, lanes);
  for (size_t i = 0; i < small.size(); ++i) NK_RETURN_IF_ERROR(run_alone(i, 0));
  return absl::OkStatus();
}

bool Job::IsUnderWay() const { return ReadFile(paths_.plan()).value_or("") == fingerprint_; }

absl::Status Job::RunAttached(std::string_view name, size_t task, size_t threads) const {
  // A task of an abandoned run must not write among the files of the run that replaced it.
  if (!IsUnderWay()) return Busy("another run has taken over the output folder.");
  const auto stage = std::ranges::find(stages_, name, &Stage::name);
  if (stage == stages_.end() || task >= TaskCount(*stage))
    return BadRequest("the run has no task {} {}.", name, task);
  Workers alone(1);
  Observer quiet;
  return stage->run(task, {alone, quiet, TaskMemory(std::min(threads, TaskCount(*stage)))});
}

}  // namespace nearkin
