#include "service/attach.h"

#include "service/jobs/dedup.h"
#include "service/jobs/trim.h"

namespace nearkin {

absl::StatusOr<std::unique_ptr<Job>> AttachToRun(std::string_view run, const ClusterWorker& worker,
                                                 const Host& host) {
  const std::string_view job = run.substr(0, run.find(' ')), request = run.substr(job.size());
  if (job == DedupRequest::kName) return AttachToDedup(request, worker, host);
  if (job == TrimRequest::kName) return AttachToTrim(request, worker, host);
  return BadRequest("{} does not run on a cluster.", job);
}

}  // namespace nearkin
