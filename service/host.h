// What a program that embeds the engine, as the Python package does, can add to it.
#pragma once

#include <functional>
#include <string>

#include "query/corpus/dedup/options.h"
#include "query/corpus/jobs/stage.h"

namespace nearkin {

struct Host {
  // So many threads may decode the file.
  std::function<absl::StatusOr<RowStream>(int threads, const Input&, const InputOptions&)>
      open_parquet;
  ParquetCopier copy_parquet;
  // Gives the means to run a job's tasks on the cluster at an address. `run` is the job's name, a
  // space and its request in JSON.
  std::function<absl::StatusOr<StageRunner>(const std::string& address, const std::string& run)>
      connect;
};

}  // namespace nearkin
