#include "query/corpus/trim/trimmer.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "query/corpus/trim/stages/stages.h"
#include "storage/scratch/mailbox.h"

namespace nearkin {
namespace {

// Enough for threads to share, and for each to be sorted in a few dozen megabytes. But every task
// opens a file of each earlier one, so there may not be too many.
size_t PartitionsFor(uint64_t bytes) {
  constexpr uint64_t kMiB = 1 << 20;
  const uint64_t wanted =
      std::max(std::min<uint64_t>(bytes / (8 * kMiB), 32), bytes / (128 * kMiB));
  return std::bit_ceil(std::clamp<uint64_t>(wanted, 1, 2048));
}

}  // namespace

size_t PieceAt(std::span<const PieceWords> counts, uint64_t position) {
  const auto after = std::ranges::upper_bound(counts, position, {}, &PieceWords::first_position);
  return after - counts.begin() - 1;
}

Trimmer::Trimmer(const Job& job, const TrimRules& rules, EarlierJudge earlier)
    : job_(job),
      rules_(rules),
      earlier_(std::move(earlier)),
      partitions_(PartitionsFor(job.corpus().bytes)) {}

std::vector<Stage> Trimmer::Stages() const {
  const auto task = [this](auto function) { return std::bind_front(function, std::cref(*this)); };
  return {{kScanStage, Stage::kEachPiece, task(ScanPiece)},
          {kPairStage, partitions_, task(PairChunks)},
          {kRefineStage, Stage::kEachPiece, task(RefineSuspects)},
          {kMatchStage, partitions_, task(MatchWindows)},
          {kJoinStage, pieces(), task(JoinCopies)},
          {kTraceStage, 1, task(TraceOrigins)},
          {kCutStage, Stage::kEachPiece, task(CutPiece)},
          {kConfirmStage, Stage::kEachPiece, task(ConfirmPiece)}};
}

absl::Status Trimmer::Run(Workers& workers, Observer& observer, const StageRunner& runner,
                          absl::FunctionRef<absl::Status()> check) const {
  // Chance does not fail so often, but a faulty machine might.
  constexpr int kMostAttempts = 4;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    for (const Stage& stage : Stages()) {
      NK_RETURN_IF_ERROR(job_.RunStage(stage.name, workers, observer, runner));
      if (stage.name == kScanStage) NK_RETURN_IF_ERROR(check());
    }
    NK_ASSIGN_OR_RETURN(const bool collided, HashesCollided());
    if (!collided) return earlier_ ? absl::OkStatus() : ReportProblems(observer);
    observer.Note("two different passages have one hash, so the search begins again with others.");
    NK_RETURN_IF_ERROR(ChangeSeed());
  }
  return Busy("passages differed from their copies under {} sets of hashes. Nothing was cut.",
              kMostAttempts);
}

absl::StatusOr<WordHashing> Trimmer::Hashing() const {
  if (!Exists(SeedPath())) return WordHashing{.mask = rules_.first_hash_mask};
  NK_ASSIGN_OR_RETURN(const std::string seed, ReadFile(SeedPath()));
  return WordHashing{.seed = ByteReader(seed).Varint()};
}

absl::StatusOr<bool> Trimmer::HashesCollided() const {
  for (size_t piece = 0; piece < pieces(); ++piece) {
    for (const std::string_view stage : {kCutStage, kConfirmStage}) {
      NK_ASSIGN_OR_RETURN(const SectionReader sign,
                          SectionReader::Open(job_.PathOf(stage, piece), kCollisionKey));
      if (sign.total_bytes() > 0) return true;
    }
  }
  return false;
}

absl::Status Trimmer::ChangeSeed() const {
  NK_ASSIGN_OR_RETURN(const WordHashing hashing, Hashing());
  for (const Stage& stage : Stages()) {
    for (size_t task = 0; task < std::max(pieces(), partitions_); ++task)
      NK_RETURN_IF_ERROR(RemoveAll(job_.PathOf(stage.name, task)));
  }
  // The seed comes last, so that a run which is stopped here never mixes two attempts.
  NK_RETURN_IF_ERROR(SyncParent(SeedPath()));
  std::string seed;
  PutVarint(seed, hashing.seed + 1);
  return WriteFileAtomically(SeedPath(), seed);
}

absl::Status Trimmer::ReportProblems(Observer& observer) const {
  for (size_t piece = 0; piece < pieces(); ++piece) {
    NK_RETURN_IF_ERROR(
        ForEachMessage(job_.PathOf(kCutStage, piece), kProblemsKey, [&](std::string_view message) {
          observer.Problem(BadInput("{}", message));
          return absl::OkStatus();
        }));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::span<const PieceWords>> Trimmer::Counts() const {
  const std::lock_guard lock(mutex_);
  if (counts_) return *counts_;
  std::vector<PieceWords> all;
  for (uint64_t position = 0; all.size() < pieces();) {
    const size_t piece = all.size();
    NK_ASSIGN_OR_RETURN(PieceWords counts,
                        ReadOne<PieceWords>(job_.PathOf(kScanStage, piece), kFiguresKey));
    if (piece > 0) counts.Follow(all.back(), job_.corpus().pieces[piece]);
    counts.first_position = std::exchange(position, position + counts.words + counts.records);
    if (position >> kPositionBits != 0)
      return OverLimit("the input has over 17 trillion words. Trim it in parts.");
    all.push_back(counts);
  }
  return counts_.emplace(std::move(all));
}

}  // namespace nearkin
