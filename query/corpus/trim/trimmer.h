// The stages that find and confirm the cuts in a job's corpus, for a job to add to its own.
// stages/stages.h says what each does.
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "query/corpus/jobs/job.h"
#include "query/corpus/jobs/piece_reader.h"
#include "query/corpus/jobs/rulings.h"
#include "query/corpus/trim/rules.h"
#include "query/corpus/trim/sliced_words.h"

namespace nearkin {

// What scanning found out about a piece.
struct PieceWords : PieceExtent {
  uint64_t readable() const { return records - fragments - unread; }

  uint64_t unread = 0;
  uint64_t fragments = 0;  // Further parts of an unread record that is too long to hold.
  uint64_t partial = 0;
  uint64_t words = 0;
  uint64_t first_position = 0;  // See keys.h.
};

// What a job has ruled on a piece's records before trimming them. A record with a ruling is neither
// cut nor counted as an occurrence.
struct EarlierRulings {
  std::unique_ptr<Rulings> rulings;
  uint64_t first_number = 0;  // Of the piece's first record.
};
using EarlierJudge = std::function<absl::StatusOr<EarlierRulings>(size_t piece, size_t memory)>;

// Thread-safe.
class Trimmer {
 public:
  // `job` must outlive it. Without `earlier`, it tells the observer of bad input itself.
  Trimmer(const Job& job, const TrimRules& rules, EarlierJudge earlier = {});

  const Job& job() const { return job_; }
  const TrimRules& rules() const { return rules_; }
  const EarlierJudge& earlier() const { return earlier_; }
  size_t pieces() const { return job_.corpus().pieces.size(); }
  size_t partitions() const { return partitions_; }

  std::vector<Stage> Stages() const;
  // Runs them, until every cut is confirmed against the text. `check` follows the first.
  absl::Status Run(Workers& workers, Observer& observer, const StageRunner& runner,
                   absl::FunctionRef<absl::Status()> check) const;

  // Of the attempt that is under way.
  absl::StatusOr<WordHashing> Hashing() const;
  // After scanning.
  absl::StatusOr<std::span<const PieceWords>> Counts() const;

 private:
  std::string SeedPath() const { return job_.paths().tasks() + "/trim-seed"; }
  absl::StatusOr<bool> HashesCollided() const;
  // Discards the attempt, so that the next has other hashes.
  absl::Status ChangeSeed() const;
  absl::Status ReportProblems(Observer& observer) const;

  const Job& job_;
  TrimRules rules_;
  EarlierJudge earlier_;
  size_t partitions_;

  mutable std::mutex mutex_;
  mutable std::optional<std::vector<PieceWords>> counts_;
};

// The piece that holds a position.
size_t PieceAt(std::span<const PieceWords> counts, uint64_t position);

}  // namespace nearkin
