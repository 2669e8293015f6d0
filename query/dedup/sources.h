// The inputs of a job, made safe to read several times and never to be matched with themselves.
#pragma once

#include <memory>
#include <vector>

#include "query/dedup/job.h"
#include "query/dedup/workspace.h"

namespace nearkin {

// Lists the references, copies pipes into the workspace, and plans. With `attach`, for a cluster's
// worker, the copies that are there are used. Left out: a file named twice, a reference that is
// also an input, and whatever of the output lies in a folder that is named.
absl::StatusOr<std::unique_ptr<Job>> MakeJob(const DedupOptions& options, std::vector<Input> inputs,
                                             bool pairs, const WorkPaths& paths, bool attach,
                                             Workers& workers, Observer& observer);

}  // namespace nearkin
