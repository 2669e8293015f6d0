// Cuts the repeated passages out of a corpus of any size, and keeps the first of each.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "query/corpus/trim/options.h"
#include "query/corpus/trim/results.h"
#include "query/corpus/trim/summary.h"

namespace nearkin {

// Writes the result to `options.job.output`, resuming an unfinished run that is there. With
// `runner`, the tasks run elsewhere.
absl::StatusOr<TrimSummary> TrimCorpus(const TrimOptions& options, std::vector<Input> inputs,
                                       Workers& workers, Observer& observer,
                                       const StageRunner& runner = {});

// Writes nothing. Gives `take_text` each document with what is left of its text, and then
// `take_cut` each cut, both in input order.
absl::StatusOr<TrimSummary> TrimTexts(
    const TrimOptions& options, std::vector<Input> inputs, Workers& workers, Observer& observer,
    absl::FunctionRef<absl::Status(const Document&, std::string_view left)> take_text,
    absl::FunctionRef<absl::Status(const PassageCut&)> take_cut);

// For another process to run the tasks of a TrimCorpus() that is under way. Fails unless it sees
// the same inputs and the same output folder.
absl::StatusOr<std::unique_ptr<Job>> AttachToTrim(const TrimOptions& options,
                                                  std::vector<Input> inputs, Workers& workers);

}  // namespace nearkin
