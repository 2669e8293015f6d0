// Finds each submission's passages in its candidates.
#pragma once

#include <optional>
#include <span>

#include "query/essays/align/model.h"
#include "query/essays/check/match.h"
#include "query/essays/check/outside.h"

namespace nearkin {

// What `text` is to `submission`, or nothing if the two are not to be compared.
std::optional<Relation> RelationOf(const ClassSearch& search, std::span<const OutsideText> outside,
                                   uint32_t submission, uint32_t text);

// Loads the text of each source that is
// from `index`, which may be null if none is. The matches have views of `outside` and of the class.
absl::StatusOr<ClassMatches> MatchClass(const ClassSearch& search, const AlignmentModel& model,
                                        std::span<OutsideText> outside, const Snapshot* index);

}  // namespace nearkin
