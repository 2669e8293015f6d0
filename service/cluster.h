// The two sides of a job over a corpus whose tasks run on a cluster.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "query/corpus/jobs/stage.h"

namespace nearkin {

class Fields;
struct Host;

void DeclareScheduler(Fields& fields, std::string* address);

// For the driver. Without a `scheduler` it gives no runner, and the tasks run here.
absl::StatusOr<StageRunner> ConnectToCluster(const Host* host, const std::string& scheduler,
                                             std::string_view job, const std::string& request);

struct ClusterWorker {
  // What its tasks may use together, if the request asked for `memory`, or with 0 for nothing.
  uint64_t MemoryFor(uint64_t memory) const;

  std::string working_folder;  // The driver's.
  int threads = 1;             // Tasks that run at once.
  uint64_t memory_limit = 0;   // Of its process; 0 for none.
};

}  // namespace nearkin
