// Applies a reviewer's decisions to a finished check.
#pragma once

#include <span>

#include "core/base/observer.h"
#include "query/essays/check/result.h"
#include "query/essays/review/decision.h"

namespace nearkin {

// It needs nothing but `result`, so a stored check can be reviewed however the archive has changed
// since. To undo a decision, apply the others to the check as it was.
//
// A decision only ever takes words out of the score of the essays that it names. One that names no
// essay of the class, or that could mean several, is a problem for `observer` and is not applied.
// One that finds no counted word adds a note to `result`.
void ApplyReview(std::span<const Decision> decisions, Observer& observer, CheckResult& result);

}  // namespace nearkin
