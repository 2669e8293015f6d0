// From a class's matches to its scores.
#pragma once

#include <span>

#include "core/base/workers.h"
#include "query/essays/check/match.h"
#include "query/essays/check/model.h"
#include "query/essays/check/phrases.h"
#include "query/essays/check/result.h"

namespace nearkin {

// Sets the score, words, stretches and sources of each of `scored` that was read, and returns
// whether the class seems to draw on a set text that was not given. Of the classmates with whom
// nothing counts, it keeps enough to show every matched word. The index has `indexed` documents.
absl::StatusOr<bool> ScoreClass(std::span<const PreparedSubmission> submissions,
                                const PhraseTables& tables, const ClassMatches& matches,
                                uint64_t indexed, const ScoringModel& model, Workers& workers,
                                std::span<Submission> scored);

}  // namespace nearkin
