// The figures of a dedup run, as summary.json and report.html give them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/corpus/dedup/dedup_job.h"
#include "query/corpus/dedup/examples.h"
#include "query/corpus/trim/summary.h"

namespace nearkin {

struct DedupSummary {
  struct Shard {
    std::string name;
    uint64_t documents = 0;  // The unread included.
    uint64_t unread = 0;
    uint64_t partial = 0;
    uint64_t in_reference = 0;  // Of the duplicates.
    uint64_t indexed = 0;
    uint64_t contaminated = 0;
    uint64_t emptied = 0;              // By trimming.
    std::vector<uint64_t> duplicates;  // At each threshold.

    uint64_t removed(size_t level = 0) const { return duplicates[level] + indexed + contaminated; }
    uint64_t kept() const { return documents - unread - removed() - emptied; }
  };

  struct Benchmark {
    std::string name;
    uint64_t items = 0;
    uint64_t contaminated = 0;  // A document that quotes several counts for each.
  };

  // After verifying, and any trimming.
  static absl::StatusOr<DedupSummary> Of(const DedupJob& job, Observer& observer);

  std::vector<double> thresholds;
  Shard total;
  std::vector<Shard> shards;
  std::vector<Benchmark> benchmarks;
  std::optional<TrimSummary> trim;  // With the same shards.
  Examples examples;                // Only if a report is written.
  std::string json;                 // One line. The same for any threads or memory.
};

}  // namespace nearkin
