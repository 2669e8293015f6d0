// What a job has decided, read back from its files once it has verified.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string_view>

#include "query/corpus/dedup/dedup_job.h"
#include "query/corpus/dedup/messages.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {

// Every removal, in no set order.
absl::Status ForEachVerdict(const DedupJob& job, absl::FunctionRef<void(const Verdict&)> visit);
// With its whole text and in no set order, every record that a removal names, and some others.
absl::Status ForEachMember(const DedupJob& job, absl::FunctionRef<void(const Member&)> visit);
// The same for those that a benchmark or the index removes.
absl::Status ForEachExcluded(const DedupJob& job, absl::FunctionRef<void(const Member&)> visit);

// The first record whose pairs the job's window does not hold; the highest number if there is none.
absl::StatusOr<uint64_t> WindowEnd(const DedupJob& job);

// Every verdict on a piece's records, in order of record.
class PieceVerdicts {
 public:
  static absl::StatusOr<PieceVerdicts> Open(const DedupJob& job, size_t piece, size_t memory);

  // The next encoded verdict, until the next call. Empty if that is on a record from `end` on.
  absl::StatusOr<std::string_view> NextBefore(uint64_t end);

 private:
  explicit PieceVerdicts(SpillSorter sorter) : sorter_(std::move(sorter)) {}

  SpillSorter sorter_;
  std::optional<SpillSorter::Item> held_;
};

}  // namespace nearkin
