// The options of `pairs` and `dedup`, shared with the Python package.
#pragma once

#include "cli/flags.h"
#include "query/dedup/options.h"

namespace nearkin {

// All but JoinOptions::input, which AddInputFlags() fills.
void AddJoinFlags(Flags& flags, JoinOptions* options);
void AddDedupFlags(Flags& flags, DedupOptions* options);

}  // namespace nearkin
