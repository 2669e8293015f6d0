// `output=-`: the kept records go to the front end, and no folder is made.
#pragma once

#include <functional>
#include <string_view>

#include "service/job.h"

namespace nearkin {

// `scheduler` is the request's, if it names a cluster.
inline absl::StatusOr<std::function<absl::Status(std::string_view)>> RecordPrinter(
    const JobContext& context, std::string_view scheduler) {
  if (!context.print_records)
    return BadRequest("`output=-` is for a shell's pipe. Name a folder instead.");
  if (!scheduler.empty())
    return BadRequest("a cluster works in the `output` folder, so name one in place of -.");
  return context.print_records;
}

}  // namespace nearkin
