// The inputs of a job, made safe to read several times and never to be matched with themselves.
#pragma once

#include <string>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/input/streams/file_choice.h"
#include "query/corpus/jobs/job_options.h"
#include "query/corpus/jobs/workspace.h"

namespace nearkin {

// Leaves of each finished result its kept/ folder alone. Its log and report are no documents, and
// its unreadable/ was never part of the corpus. The work of an unfinished run is an error.
absl::Status KeepOnlyKept(std::vector<Input>& inputs, Observer& observer);

// `path` as a process that works in `folder` means it. An empty `folder` is this process's own.
std::string PathFrom(const std::string& folder, const std::string& path);
// The inputs as that process would list and name them.
absl::StatusOr<std::vector<Input>> ListInputsFrom(const std::string& folder,
                                                  const std::vector<std::string>& paths,
                                                  const FileChoice& choice = {});

struct Sources {
  size_t references() const { return reference_ends.empty() ? 0 : reference_ends.back(); }

  std::vector<Input> all;              // The references first.
  std::vector<size_t> reference_ends;  // In `all`, for each path that was named.
};

// Lists the references, and copies pipes into the workspace. With `attach`, for a cluster's worker,
// the copies that are there are used. A finished result stands for its kept/ folder. Left out: a
// file named twice, an input that lies among the references, and whatever of the output lies in a
// folder that is named. A reference of which nothing is left is an error.
absl::StatusOr<Sources> PrepareSources(const JobOptions& options, std::vector<Input> inputs,
                                       const WorkPaths& paths, bool attach, Workers& workers,
                                       Observer& observer);

}  // namespace nearkin
