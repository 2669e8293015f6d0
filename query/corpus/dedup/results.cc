#include "query/corpus/dedup/results.h"

#include <algorithm>
#include <utility>

#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {
namespace {

absl::Status ForEachVerdictOn(const DedupJob& job, size_t piece,
                              absl::FunctionRef<absl::Status(std::string_view)> visit) {
  NK_RETURN_IF_ERROR(ForEachMessage(job.PathOf(kGatherStage, piece), kVerdictsKey, visit));
  NK_ASSIGN_OR_RETURN(const Tally* totals, job.Totals());
  if (totals->RemovedFrom(piece).documents == 0) return absl::OkStatus();
  for (size_t partition = 0; partition < job.plan().partitions; ++partition) {
    NK_RETURN_IF_ERROR(
        ForEachMessage(job.PathOf(kVerifyStage, partition), kFirstPart + piece, visit));
  }
  return absl::OkStatus();
}

absl::Status ForEachGathered(const DedupJob& job, size_t piece, size_t key,
                             absl::FunctionRef<void(const Member&)> visit) {
  return ForEachMessage(job.PathOf(kGatherStage, piece), key, [&](std::string_view message) {
    ByteReader in(message);
    in.String();  // Its sort key.
    visit(Member::Decode(in.rest()));
    return absl::OkStatus();
  });
}

}  // namespace

absl::Status ForEachVerdict(const DedupJob& job, absl::FunctionRef<void(const Verdict&)> visit) {
  for (size_t piece = 0; piece < job.corpus().pieces.size(); ++piece) {
    NK_RETURN_IF_ERROR(ForEachVerdictOn(job, piece, [&](std::string_view message) {
      if (const Verdict verdict = Verdict::Decode(message); verdict.removes()) visit(verdict);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status ForEachMember(const DedupJob& job, absl::FunctionRef<void(const Member&)> visit) {
  for (size_t piece = 0; piece < job.corpus().pieces.size(); ++piece) {
    NK_RETURN_IF_ERROR(ForEachGathered(job, piece, kExcludedKey, visit));
    for (size_t partition = 0; partition < job.plan().partitions; ++partition)
      NK_RETURN_IF_ERROR(ForEachGathered(job, piece, kFirstPart + partition, visit));
  }
  return absl::OkStatus();
}

absl::Status ForEachExcluded(const DedupJob& job, absl::FunctionRef<void(const Member&)> visit) {
  for (size_t piece = 0; piece < job.corpus().pieces.size(); ++piece)
    NK_RETURN_IF_ERROR(ForEachGathered(job, piece, kExcludedKey, visit));
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> WindowEnd(const DedupJob& job) {
  uint64_t end = ~uint64_t{0};
  for (size_t partition = 0; partition < job.plan().partitions; ++partition) {
    NK_RETURN_IF_ERROR(ForEachSection(job.PathOf(kVerifyStage, partition), kWindowEndKey,
                                      [&](std::string_view bytes) {
                                        end = std::min(end, LoadFixed<uint64_t>(bytes.data()));
                                        return absl::OkStatus();
                                      }));
  }
  return end;
}

absl::StatusOr<PieceVerdicts> PieceVerdicts::Open(const DedupJob& job, size_t piece,
                                                  size_t memory) {
  SpillSorter sorter(job.paths().tasks(), memory);
  std::string key;
  const auto add = [&](std::string_view message) {
    const Verdict verdict = Verdict::Decode(message);
    key.clear();
    PutSortable(key, verdict.document.number);
    PutSortable(key, verdict.other.number);
    return sorter.Add(key, message);
  };
  NK_RETURN_IF_ERROR(ForEachVerdictOn(job, piece, add));
  return PieceVerdicts(std::move(sorter));
}

absl::StatusOr<std::string_view> PieceVerdicts::NextBefore(uint64_t end) {
  if (!held_) {
    NK_ASSIGN_OR_RETURN(held_, sorter_.Next());
  }
  if (!held_ || Verdict::Decode(held_->value).document.number >= end) return std::string_view();
  return std::exchange(held_, std::nullopt)->value;
}

}  // namespace nearkin
