// Recognises a class's own work among outside texts.
#pragma once

#include <span>
#include <vector>

#include "query/essays/check/check.h"
#include "query/essays/check/outside.h"
#include "query/essays/check/prepared_submission.h"

namespace nearkin {

// Gives each outside text a party: that of the submission whose author wrote it, or else one for
// each other author. A text that is a submitted file itself is dropped when it is a peer already,
// and noted in `result`. `index` may be null if no text is from one.
absl::Status AssignParties(const ClassSearch& search, const CheckOptions& options,
                           const Snapshot* index, std::vector<OutsideText>& outside,
                           CheckResult& result);

}  // namespace nearkin
