// Takes out of a check what its reader may not see of an outside text.
#pragma once

#include <cstdint>

#include "query/essays/check/result.h"

namespace nearkin {

// Leaves of the text only the wording that some submission has too and the paired sentences of its
// leads, with " […] " for all else. Its names, hashes and pages go. No score changes.
void KeepOnlyShared(uint32_t text, CheckResult& result);

}  // namespace nearkin
