#include "service/cluster.h"

#include <algorithm>

#include "query/corpus/jobs/job_options.h"
#include "service/fields.h"
#include "service/host.h"

namespace nearkin {

void DeclareScheduler(Fields& fields, std::string* address) {
  fields
      .Add("scheduler", address,
           "Run on the Dask cluster at this address, over a shared file system")
      .ValueName("ADDRESS")
      .Excludes("dry_run")
      .Incidental();
}

absl::StatusOr<StageRunner> ConnectToCluster(const Host* host, const std::string& scheduler,
                                             std::string_view job, const std::string& request) {
  if (scheduler.empty()) return StageRunner();
  if (host != nullptr && host->connect)
    return host->connect(scheduler, fmt::format("{} {}", job, request));
  return BadRequest(
      "this nearkin does not run on a cluster. In the nearkin checkout, "
      "pip install \".[cluster]\" gives a nearkin command that does.");
}

uint64_t ClusterWorker::MemoryFor(uint64_t memory) const {
  if (memory != 0) return memory;
  if (memory_limit == 0) return DefaultMemory(threads);
  // Dask pauses a worker that nears its limit.
  return std::max(std::min(DefaultMemory(threads), memory_limit / 2), kLeastMemory);
}

}  // namespace nearkin
