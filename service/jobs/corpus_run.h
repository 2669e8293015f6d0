// What `dedup` and `trim` share as requests: where their tasks run, and where their records go.
// `Options` is DedupOptions or TrimOptions.
#pragma once

#include "service/cluster.h"
#include "service/job.h"
#include "service/request_json.h"
#include "service/version.h"

namespace nearkin {

// For JobOptions::description.
template <typename Request>
std::string DescribeRun(const Request& request) {
  return fmt::format("{} {}", Version(), RequestAsJson(request, Incidentals::kLeaveOut));
}

// Sets `options.print` for `output=-`, and connects to the request's cluster if it names one.
template <typename Request, typename Options>
absl::StatusOr<StageRunner> PrepareRun(const Request& request, const JobContext& context,
                                       Options& options) {
  if (request.prints_records()) {
    if (!context.print_records)
      return BadRequest("`output=-` is for a shell's pipe. Name a folder instead.");
    if (!options.scheduler.empty())
      return BadRequest("a cluster works in the `output` folder, so name one in place of -.");
    options.print = context.print_records;
  }
  return ConnectToCluster(context.host, options.scheduler, Request::kName, RequestAsJson(request));
}

// For a run that hands its results to the caller.
template <typename Options>
absl::Status CheckNeedsNoFolder(const Options& options) {
  if (!options.annotate && !options.overwrite && options.scheduler.empty()) return absl::OkStatus();
  return BadRequest("`annotate`, `overwrite` and `scheduler` need files, and an `output` folder.");
}

}  // namespace nearkin
