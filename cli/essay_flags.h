// The options of comparing and checking, shared with the Python package.
#pragma once

#include "cli/flags.h"

namespace nearkin {

struct CheckOptions;
struct CompareOptions;

void AddCompareFlags(Flags& flags, CompareOptions* options);
// The caller sets `authors.inputs`.
void AddCheckFlags(Flags& flags, CheckOptions* options);

}  // namespace nearkin
