// Adds leads to a check: passages that were rewritten or translated. It comes after scoring, and
// can change no score.
#pragma once

#include <span>

#include "query/essays/check/class_meanings.h"

namespace nearkin {

// `result` has been scored, and its sources are still numbered as in PairMatch. Loads the text of
// each source that is from `index`, which may be null.
absl::Status AddLeads(const ClassSearch& search, ClassMeanings meanings, const MeaningModel& model,
                      std::span<OutsideText> outside, const Snapshot* index, CheckResult& result);

}  // namespace nearkin
