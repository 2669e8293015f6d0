// What every job over a corpus is asked, whatever its stages do.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/input/streams/input.h"
#include "query/corpus/jobs/parquet_copy.h"

namespace nearkin {

// As an output, it asks for the kept records on standard output.
inline constexpr std::string_view kPrintedOutput = "-";

struct JobOptions {
  // The request in any canonical form. An unfinished run resumes only under the same description,
  // and never under an empty one.
  std::string description;
  InputOptions input;
  std::vector<std::string> references;  // Read before the inputs, and not written.
  std::string output;                   // Empty if nothing is written.
  std::string working_folder;  // On a cluster's worker: where the driver's relative paths start.
  ParquetCopier parquet;       // Without it, a Parquet file is one piece.
  uint64_t memory = 0;         // 0: DefaultMemory().
};

inline constexpr uint64_t kLeastMemory = 96 << 20;

// 256 MiB a thread and at least 1 GiB, but at most half of what the machine or container has.
uint64_t DefaultMemory(int threads);

}  // namespace nearkin
