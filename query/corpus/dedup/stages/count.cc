#include <algorithm>

#include "core/sketch/count_min.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {

absl::Status CountPartition(const DedupJob& job, size_t partition, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kCountStage, partition), counts.size()));
  uint64_t total = 0;
  for (const PieceCounts& piece : counts) total += piece.keys;
  // About one unshared shingle in twelve then counts as shared. That costs time, and never a pair.
  constexpr int kDepth = 2;
  CountMin holders(std::min<uint64_t>(3 * total / job.plan().partitions,
                                      resources.memory / 2 / kDepth / sizeof(uint32_t)),
                   kDepth);

  Buffer<uint64_t> keys;
  const auto for_each_run = [&](const auto& visit) {
    for (size_t piece = 0; piece < counts.size(); ++piece) {
      NK_RETURN_IF_ERROR(resources.workers.CheckInterrupt());
      NK_RETURN_IF_ERROR(ForEachSection(
          job.PathOf(kSketchStage, piece), kFirstPart + partition, [&](std::string_view bytes) {
            const std::span<const uint64_t> run = BytesAs<uint64_t>(bytes);
            keys.resize(run.size() - 1);
            for (size_t i = 0; i < keys.size(); ++i)
              keys[i] = (run[i + 1] & ~kPlaceMask) | partition;
            return visit(piece, run);
          }));
    }
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(for_each_run([&](size_t, std::span<const uint64_t>) {
    holders.Add(keys);
    return absl::OkStatus();
  }));

  Buffer<uint32_t> estimates;
  Buffer<SharedShingle> shared;
  NK_RETURN_IF_ERROR(for_each_run([&](size_t piece, std::span<const uint64_t> run) {
    estimates.resize(keys.size());
    holders.Estimate(keys, estimates);
    shared.resize(keys.size());
    size_t size = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      shared[size] = {keys[i], run[0] + (run[i + 1] & kPlaceMask),
                      std::min(estimates[i], SharedShingle::kMostHolders)};
      size += estimates[i] > 1;
    }
    return out.Add(piece, AsBytes(std::span(shared).first(size)));
  }));
  return out.Commit();
}

}  // namespace nearkin
