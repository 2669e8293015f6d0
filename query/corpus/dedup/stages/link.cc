#include "core/base/bytes.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {

absl::Status LinkComponents(const DedupJob& job, size_t, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kLinkStage, 0), counts.size() + 1));
  const auto edges = [&](EdgeSink sink) {
    for (size_t partition = 0; partition < job.plan().partitions; ++partition) {
      NK_RETURN_IF_ERROR(resources.workers.CheckInterrupt());
      NK_RETURN_IF_ERROR(
          ForEachSection(job.PathOf(kGroupStage, partition), 0,
                         [&](std::string_view some) { return sink(BytesAs<Edge>(some)); }));
    }
    return absl::OkStatus();
  };

  size_t piece = 0;
  std::vector<Edge> members;
  const auto label = [&](uint64_t record, uint64_t first) {
    const auto beyond = [&] {
      return record >= counts[piece].first_number + counts[piece].records;
    };
    if (beyond() || members.size() == kEdgesPerSection) {
      NK_RETURN_IF_ERROR(out.Add(piece, AsBytes(members)));
      members.clear();
    }
    while (beyond()) ++piece;
    members.push_back({record, first});
    return absl::OkStatus();
  };
  const uint64_t records = counts.empty() ? 0 : counts.back().first_number + counts.back().records;
  NK_RETURN_IF_ERROR(
      FindComponents(records, edges, job.paths().tasks(), resources.memory * 7 / 8, label));
  NK_RETURN_IF_ERROR(out.Add(piece, AsBytes(members)));
  return out.Commit();
}

}  // namespace nearkin
