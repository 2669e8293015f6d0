#include <algorithm>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {
namespace {

// The first record seen with each key. Its size follows the distinct keys, not a hot key's records.
// With its own prefetching it takes 13 ns a key for 600,000 keys, where absl::flat_hash_map
// takes 18.
class FirstHolders {
 public:
  // Open addressing, at most this full.
  static constexpr double kLoad = 0.4;
  static constexpr size_t kBytesPerKey = 16 / kLoad;

  void Reset(uint64_t keys) {
    // Splitting keys into passes by hash is not exactly even.
    size_ = static_cast<size_t>(static_cast<double>(keys) / kLoad) + 1024;
    cells_.assign(size_, Cell{});
  }

  void Prefetch(uint64_t key) const { __builtin_prefetch(&cells_[ScaleHash(key, size_)], 1); }

  // No `key` is 0.
  uint64_t FirstWith(uint64_t key, uint64_t record) {
    Cell& cell = Find(key);
    if (cell.key == 0) cell = {key, record};
    return cell.record;
  }

  void Choose(uint64_t key) { Find(key) = {key, ~uint64_t{0}}; }
  // Records ascend. Each is the first with a key that was not chosen.
  uint64_t FirstWithChosen(uint64_t key, uint64_t record) {
    Cell& cell = Find(key);
    return cell.key == 0 ? record : cell.record = std::min(cell.record, record);
  }

 private:
  struct Cell {
    uint64_t key;
    uint64_t record;
  };

  Cell& Find(uint64_t key) {
    size_t at = ScaleHash(key, size_);
    while (cells_[at].key != 0 && cells_[at].key != key) at = at + 1 == size_ ? 0 : at + 1;
    return cells_[at];
  }

  Buffer<Cell> cells_;
  size_t size_ = 0;
};

// For containment: the keys of a partition that link, some of them several times.
absl::Status ForEachChosen(const DedupJob& job, size_t partition,
                           absl::FunctionRef<void(uint64_t)> visit) {
  for (size_t piece = 0; piece < job.corpus().pieces.size(); ++piece) {
    NK_RETURN_IF_ERROR(
        ForEachSection(job.PathOf(kChooseStage, piece), partition, [&](std::string_view keys) {
          std::ranges::for_each(BytesAs<uint64_t>(keys), visit);
          return absl::OkStatus();
        }));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status GroupPartition(const DedupJob& job, size_t partition, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(job.PathOf(kGroupStage, partition), 1));
  // Keys are uniform, so a partition has its share of the distinct ones, however many records it
  // has.
  const bool chosen_only = job.plan().link == Plan::Link::kRareShingles;
  uint64_t keys = 0;
  if (chosen_only) {
    NK_RETURN_IF_ERROR(ForEachChosen(job, partition, [&](uint64_t) { ++keys; }));
  } else {
    for (const PieceCounts& piece : counts) keys += piece.keys;
    keys /= job.plan().partitions;
  }
  const uint64_t passes = keys * FirstHolders::kBytesPerKey / (resources.memory * 3 / 4) + 1;

  FirstHolders holders;
  std::vector<Edge> edges;
  constexpr size_t kAhead = 16;
  uint64_t pass = 0;
  const auto wanted = [&](uint64_t entry) {
    return passes == 1 || (entry >> kRunBits & kPlaceMask) * passes >> kRunBits == pass;
  };
  const auto group = [&](std::span<const uint64_t> run, uint64_t piece_first) {
    for (size_t i = 1; i < run.size(); ++i) {
      if (i + kAhead < run.size() && wanted(run[i + kAhead])) holders.Prefetch(run[i + kAhead]);
      if (!wanted(run[i])) continue;
      const uint64_t record = piece_first + run[0] + (run[i] & kPlaceMask);
      const uint64_t first = chosen_only ? holders.FirstWithChosen(run[i] | kPlaceMask, record)
                                         : holders.FirstWith(run[i] | kPlaceMask, record);
      if (first == record) continue;
      if (!edges.empty() && edges.back().later == record && edges.back().earlier == first) continue;
      edges.push_back({record, first});
      if (edges.size() < kEdgesPerSection) continue;
      NK_RETURN_IF_ERROR(out.Add(0, AsBytes(edges)));
      edges.clear();
    }
    return resources.workers.CheckInterrupt();
  };
  for (; pass < passes; ++pass) {
    holders.Reset(keys / passes);
    if (chosen_only) {
      NK_RETURN_IF_ERROR(ForEachChosen(job, partition, [&](uint64_t key) {
        if (wanted(key)) holders.Choose(key | kPlaceMask);
      }));
    }
    for (size_t piece = 0; piece < counts.size(); ++piece) {
      NK_RETURN_IF_ERROR(ForEachSection(
          job.PathOf(kSketchStage, piece), kFirstPart + partition, [&](std::string_view run) {
            return group(BytesAs<uint64_t>(run), counts[piece].first_number);
          }));
    }
  }
  NK_RETURN_IF_ERROR(out.Add(0, AsBytes(edges)));
  return out.Commit();
}

}  // namespace nearkin
