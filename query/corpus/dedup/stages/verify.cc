#include <algorithm>

#include "query/corpus/dedup/component_join.h"
#include "query/corpus/dedup/stages/stages.h"
#include "query/corpus/dedup/vector_plan.h"

namespace nearkin {
namespace {

// A partition's members, component by component and in keep order within each.
class ComponentStream {
 public:
  ComponentStream(const DedupJob& job, size_t memory)
      : job_(job), sorter_(job.paths().tasks(), memory) {}

  absl::Status Open(size_t partition, Workers& workers) {
    for (size_t piece = 0; piece < job_.corpus().pieces.size(); ++piece) {
      NK_RETURN_IF_ERROR(workers.CheckInterrupt());
      NK_RETURN_IF_ERROR(ForEachMessage(job_.PathOf(kGatherStage, piece), kFirstPart + partition,
                                        [&](std::string_view message) {
                                          ByteReader in(message);
                                          const std::string_view key = in.String();
                                          return sorter_.Add(key, in.rest());
                                        }));
    }
    NK_ASSIGN_OR_RETURN(item_, sorter_.Next());
    return absl::OkStatus();
  }

  // Once the last component has been read to its end.
  bool NextComponent() {
    if (item_) component_ = LoadFixed<uint64_t>(item_->key.data());
    return item_.has_value();
  }

  absl::StatusOr<std::string_view> NextMember() {
    if (std::exchange(given_, false)) {
      NK_ASSIGN_OR_RETURN(item_, sorter_.Next());
    }
    given_ = item_ && LoadFixed<uint64_t>(item_->key.data()) == component_;
    return given_ ? item_->value : std::string_view();
  }

 private:
  const DedupJob& job_;
  SpillSorter sorter_;
  std::optional<SpillSorter::Item> item_;
  uint64_t component_ = 0;
  bool given_ = false;
};

}  // namespace

absl::StatusOr<uint64_t> WeighPartition(const DedupJob& job, size_t partition) {
  // A component that outweighs the rest of the corpus shows in a few pieces.
  constexpr size_t kMostPieces = 32;
  const size_t pieces = job.corpus().pieces.size();
  uint64_t bytes = 0;
  for (size_t piece = 0; piece < pieces; piece += 1 + pieces / kMostPieces) {
    NK_ASSIGN_OR_RETURN(
        const SectionReader members,
        SectionReader::Open(job.PathOf(kGatherStage, piece), kFirstPart + partition));
    bytes += members.total_bytes();
  }
  return bytes;
}

absl::Status VerifyPartition(const DedupJob& job, size_t partition,
                             const TaskResources& resources) {
  const Plan& plan = job.plan();
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  const size_t keys = kFirstPart + counts.size();
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kVerifyStage, partition), keys));
  Outbox outbox(out, keys, resources.memory / 16);
  Tally tally;
  std::string message;
  uint64_t window_end = ~uint64_t{0};

  // Past the first threshold, only the numbers are wanted.
  for (size_t level = 0; level < plan.thresholds.size(); ++level) {
    VectorRules vectors = {job.planes()};
    if (vectors.planes != nullptr)
      vectors.filter = FilterFor(plan.options.join, plan.thresholds[level]);
    ComponentJoin join(plan.options.join, job.left_out(),
                       {.threshold = plan.thresholds[level],
                        .greedy = !plan.pairs,
                        .memory = resources.memory * 3 / 4,
                        .folder = job.paths().tasks(),
                        .vectors = vectors},
                       resources.workers);
    join.set_window(job.window().begin, window_end);
    uint64_t matches = 0;  // In this component.
    const auto match = [&](const Member& later, const Member& earlier, double similarity) {
      if (++matches > job.window().most_pairs) {
        matches = 0;
        window_end = std::min(window_end, later.origin.number + 1);
        join.set_window(job.window().begin, window_end);
      }
      const size_t piece = PieceOf(counts, later.origin.number);
      Tally::Removed& removed = tally.removed[{piece, level}];
      ++removed.documents;
      removed.bytes += later.origin.raw_bytes;
      if (level > 0) return absl::OkStatus();
      message.clear();
      Verdict{Verdict::Kind::kDuplicate, later.origin, earlier.origin, similarity, {},
              earlier.reference}
          .Encode(message);
      return outbox.Add(kFirstPart + piece, message);
    };
    ComponentStream stream(job, resources.memory / 6);
    NK_RETURN_IF_ERROR(stream.Open(partition, resources.workers));
    const auto next = [&]() -> absl::StatusOr<std::string_view> {
      while (true) {
        NK_ASSIGN_OR_RETURN(const std::string_view member, stream.NextMember());
        if (member.empty() || plan.largest_first ||
            Member::Decode(member).origin.number < window_end)
          return member;
      }
    };
    for (; stream.NextComponent(); matches = 0) NK_RETURN_IF_ERROR(join.Run(next, match));
  }
  NK_RETURN_IF_ERROR(out.Add(kWindowEndKey, AsBytes(std::span(&window_end, 1))));
  NK_RETURN_IF_ERROR(outbox.Flush());
  NK_RETURN_IF_ERROR(out.Add(kCountsKey, tally.Encode()));
  return out.Commit();
}

}  // namespace nearkin
