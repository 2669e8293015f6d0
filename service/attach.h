// How a cluster's worker joins a run of any job.
#pragma once

#include <memory>
#include <string_view>

#include "query/corpus/jobs/job.h"
#include "service/cluster.h"

namespace nearkin {

// The job whose tasks the worker is to run. `run` is what Host::connect was given.
absl::StatusOr<std::unique_ptr<Job>> AttachToRun(std::string_view run, const ClusterWorker& worker,
                                                 const Host& host);

}  // namespace nearkin
