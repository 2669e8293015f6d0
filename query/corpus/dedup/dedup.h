// Self-joins: every similar pair of a corpus, or the corpus without its near-duplicates.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "query/corpus/dedup/messages.h"
#include "query/corpus/dedup/options.h"
#include "query/corpus/dedup/summary.h"
#include "query/corpus/jobs/job.h"

namespace nearkin {

// Gives `take` each pair at or above the threshold once: `other` is the earlier of the two. Pairs
// come in order of the later, then of the earlier. By containment, `other` is the larger.
absl::Status FindPairs(const JoinOptions& options, std::vector<Input> inputs, Workers& workers,
                       Observer& observer, absl::FunctionRef<absl::Status(const Verdict&)> take);

// Gives `take` each document that Dedup() would remove, in input order, and writes nothing.
absl::StatusOr<DedupSummary> FindDuplicates(const DedupOptions& options, std::vector<Input> inputs,
                                            Workers& workers, Observer& observer,
                                            absl::FunctionRef<absl::Status(const Verdict&)> take);

// Writes the result to `options.output`, resuming an unfinished run that is there. With `runner`,
// the tasks run elsewhere.
absl::StatusOr<DedupSummary> Dedup(const DedupOptions& options, std::vector<Input> inputs,
                                   Workers& workers, Observer& observer,
                                   const StageRunner& runner = {});

// For another process to run the tasks of a Dedup() that is under way. Fails unless it sees the
// same inputs and the same output folder.
absl::StatusOr<std::unique_ptr<Job>> AttachToDedup(const DedupOptions& options,
                                                   std::vector<Input> inputs, Workers& workers);

}  // namespace nearkin
