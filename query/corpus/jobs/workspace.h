// The folder in which a job works, and from which a finished result is moved into place.
//
//   plan     the job's fingerprint
//   pipe-N   a copy of standard input or another pipe, which a job must read more than once
//   tasks/   the tasks' files
//   result/  what becomes the output
#pragma once

#include <string>
#include <vector>

#include "core/base/observer.h"
#include "query/corpus/jobs/result_folder.h"
#include "storage/files/file.h"

namespace nearkin {

inline constexpr std::string_view kWorkFolder = "unfinished";

struct WorkPaths {
  static WorkPaths InOutput(const std::string& output) {
    return {fmt::format("{}/{}", output, kWorkFolder)};
  }

  std::string plan() const { return root + "/plan"; }
  std::string tasks() const { return root + "/tasks"; }
  std::string pipe(size_t i) const { return fmt::format("{}/pipe-{}", root, i); }
  std::string result(std::string_view entry) const {
    return fmt::format("{}/result/{}", root, entry);
  }

  std::string root;
};

// Marks a workspace as nearkin's own.
inline constexpr std::string_view kWorkSign = "nearkin-dedup";

// Holds the folder's lock.
class Workspace {
 public:
  // Private, under TMPDIR, and removed at the end.
  static absl::StatusOr<Workspace> Temporary();
  // Inside the output folder, where it stays after a failure so that the job can resume. Fails as
  // CheckReplaceable() does. `logs` are literals.
  static absl::StatusOr<Workspace> InOutput(const std::string& output,
                                            std::vector<std::string_view> logs, bool overwrite);

  Workspace(Workspace&&) = default;
  ~Workspace();

  const WorkPaths& paths() const { return paths_; }

  // Keeps the tasks' files if they are those of a job with this fingerprint, and otherwise clears
  // them.
  absl::Status Adopt(const std::string& fingerprint, bool resumable, Observer& observer);
  // For a job that can never finish: the workspace is then removed, and not kept for resuming.
  void Abandon();
  absl::Status AddToResult(std::string_view name, std::string_view bytes) const;
  // Whether the result was complete, and being moved, when the job was stopped.
  bool publishing() const;
  // Syncs the result, puts it in place of any earlier one, and removes the workspace.
  absl::Status Publish();

 private:
  Workspace() = default;

  WorkPaths paths_;
  std::string output_;  // Empty if temporary.
  std::vector<std::string_view> logs_;
  bool overwrite_ = false;
  bool made_output_ = false;
  File lock_;
};

}  // namespace nearkin
