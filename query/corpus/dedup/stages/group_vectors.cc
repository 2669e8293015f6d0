#include <algorithm>

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/vectors/bucket_linker.h"
#include "core/vectors/sketch_bands.h"
#include "query/corpus/dedup/stages/stages.h"
#include "query/corpus/dedup/vector_plan.h"

namespace nearkin {
namespace {

// Each of these reads every sketch. The other tasks have nothing to do.
constexpr size_t kMostTasks = 64;

// Links the sketches of each bucket, which come bucket by bucket and in order of record.
class EdgeWriter {
 public:
  EdgeWriter(TaskWriter& out, SketchFilter filter, Workers& workers)
      : out_(out), linker_(filter), workers_(workers) {}

  absl::Status Add(uint64_t bucket, const SketchedRecord& each) {
    constexpr size_t kBetweenChecks = 4096;
    if (std::exchange(bucket_, bucket) != bucket) linker_.Clear();
    linker_.Add(each.record, each.sketch, [&](uint64_t later, uint64_t earlier) {
      edges_.push_back({later, earlier});
    });
    if (++added_ % kBetweenChecks == 0) NK_RETURN_IF_ERROR(workers_.CheckInterrupt());
    return edges_.size() < kEdgesPerSection ? absl::OkStatus() : Flush();
  }

  // Also ends the bucket.
  absl::Status EndBand() {
    linker_.Clear();
    return Flush();
  }

 private:
  absl::Status Flush() {
    NK_RETURN_IF_ERROR(out_.Add(0, AsBytes(edges_)));
    edges_.clear();
    return absl::OkStatus();
  }

  TaskWriter& out_;
  BucketLinker linker_;
  Workers& workers_;
  uint64_t bucket_ = 0;
  size_t added_ = 0;
  std::vector<Edge> edges_;
};

// The high bits of a band's key, mixed, name its bucket.
constexpr int kPlaceBits = 28;
uint64_t BucketOf(const SketchBand& band, const VectorSketch& sketch) {
  return Mix(band.Key(sketch)) >> kPlaceBits;
}

// Drops the entries that are alone in their buckets, as most are, before their sketches are
// fetched.
void KeepShared(Buffer<uint64_t>& order) {
  size_t kept = 0;
  bool as_previous = false;
  for (size_t i = 0; i < order.size(); ++i) {
    const bool as_next = i + 1 < order.size() && (order[i] ^ order[i + 1]) >> kPlaceBits == 0;
    order[kept] = order[i];
    kept += as_previous || as_next;
    as_previous = as_next;
  }
  order.resize(kept);
}

absl::Status LinkInMemory(std::span<const SketchedRecord> all, const SketchBand& band,
                          Buffer<uint64_t>& order, EdgeWriter& edges) {
  constexpr size_t kAhead = 8;
  const auto at = [&](size_t i) { return &all[order[i] % (1 << kPlaceBits)]; };
  order.resize(all.size());
  for (size_t i = 0; i < all.size(); ++i)
    order[i] = BucketOf(band, all[i].sketch) << kPlaceBits | i;
  SortKeys(order);
  KeepShared(order);
  for (size_t i = 0; i < order.size(); ++i) {
    for (size_t byte = 0; byte < sizeof all[0] && i + kAhead < order.size(); byte += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(at(i + kAhead)) + byte);
    NK_RETURN_IF_ERROR(edges.Add(order[i] >> kPlaceBits, *at(i)));
  }
  return edges.EndBand();
}

absl::Status LinkThroughDisk(const DedupJob& job, const SketchBand& band, size_t memory,
                             EdgeWriter& edges) {
  SpillSorter sorter(job.paths().tasks(), memory);
  std::string key;
  NK_RETURN_IF_ERROR(ForEachSketch(job, [&](const SketchedRecord& each) {
    // The record's high bits follow at once, since the sorter is fastest on a key's first bytes.
    constexpr int kRecordBits = 40;
    key.clear();
    PutSortable(
        key, BucketOf(band, each.sketch) << kPlaceBits | each.record >> (kRecordBits - kPlaceBits));
    PutSortable(key, each.record);
    return sorter.Add(key, AsBytes(std::span(&each, 1)));
  }));
  while (true) {
    NK_ASSIGN_OR_RETURN(const auto item, sorter.Next());
    if (!item) return edges.EndBand();
    const auto each = LoadFixed<SketchedRecord>(item->value.data());
    NK_RETURN_IF_ERROR(edges.Add(BucketOf(band, each.sketch), each));
  }
}

absl::Status LinkAll(const DedupJob& job, TaskWriter& out) {
  std::vector<Edge> edges;
  std::optional<uint64_t> first;
  NK_RETURN_IF_ERROR(ForEachSketch(job, [&](const SketchedRecord& each) {
    if (first) edges.push_back({each.record, *first});
    first = first.value_or(each.record);
    return edges.size() < kEdgesPerSection ? absl::OkStatus()
                                           : out.Add(0, AsBytes(std::exchange(edges, {})));
  }));
  return out.Add(0, AsBytes(edges));
}

}  // namespace

absl::Status ForEachSketch(const DedupJob& job,
                           absl::FunctionRef<absl::Status(const SketchedRecord&)> visit) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  for (size_t piece = 0; piece < counts.size(); ++piece) {
    NK_RETURN_IF_ERROR(
        ForEachMessage(job.PathOf(kSketchStage, piece), kRecordsKey, [&](std::string_view bytes) {
          auto each = LoadFixed<SketchedRecord>(bytes.data());
          each.record += counts[piece].first_number;
          return visit(each);
        }));
  }
  return absl::OkStatus();
}

absl::Status GroupVectors(const DedupJob& job, size_t task, const TaskResources& resources) {
  const Plan& plan = job.plan();
  NK_ASSIGN_OR_RETURN(const Bands bands, job.ChosenBands());
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kGroupStage, task), 1));
  if (bands.empty() && task == 0) NK_RETURN_IF_ERROR(LinkAll(job, out));
  const size_t tasks = std::min(plan.partitions, kMostTasks);
  if (task >= std::min<size_t>(tasks, bands.t)) return out.Commit();

  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  const uint64_t records = counts.back().first_number + counts.back().records;
  const size_t memory = resources.memory / 2;
  const bool fits =
      records >> kPlaceBits == 0 && records * (sizeof(SketchedRecord) + sizeof(uint64_t)) <= memory;
  Buffer<SketchedRecord> all;
  if (fits) {
    all.reserve(records);
    NK_RETURN_IF_ERROR(ForEachSketch(job, [&](const SketchedRecord& each) {
      all.push_back(each);
      return absl::OkStatus();
    }));
  }
  EdgeWriter edges(out, FilterFor(plan.options.join, plan.lowest_threshold()), resources.workers);
  Buffer<uint64_t> order;
  for (int i = static_cast<int>(task); i < bands.t; i += static_cast<int>(tasks)) {
    const SketchBand band(bands.r, i, plan.options.join.seed);
    NK_RETURN_IF_ERROR(fits ? LinkInMemory(all, band, order, edges)
                            : LinkThroughDisk(job, band, memory, edges));
  }
  return out.Commit();
}

}  // namespace nearkin
