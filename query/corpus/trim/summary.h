// The figures of a trim run, and its log, as summary.json, report.html and cuts.jsonl give them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/json_writer.h"
#include "query/corpus/trim/messages.h"
#include "query/corpus/trim/trimmer.h"

namespace nearkin {

struct TrimSummary {
  struct Shard : CutFigures {
    std::string name;
    uint64_t documents = 0;  // The unread included.
    uint64_t unread = 0;
    uint64_t partial = 0;
    uint64_t words = 0;

    uint64_t kept() const { return documents - unread - emptied; }
  };
  struct Sample {
    std::string json;  // Its line of cuts.jsonl.
    PassageInContext text;
  };

  // After the trimmer has run. It notes for `observer` what could not be cut.
  static absl::StatusOr<TrimSummary> Of(const Trimmer& trimmer, Observer& observer);

  // Writes cuts.jsonl into the job's result, and fills in what only a report needs.
  absl::Status WriteLog(const Trimmer& trimmer, Workers& workers);

  Shard total;
  std::vector<Shard> shards;
  std::vector<CommonPassage> commonest;
  std::vector<Sample> samples;
  std::string json;  // One line. The same for any threads or memory.
};

// These write members into an object that is open.
void WriteCutFigures(const TrimSummary::Shard& shard, JsonWriter& json);
void WriteRules(const TrimRules& rules, JsonWriter& json);

}  // namespace nearkin
