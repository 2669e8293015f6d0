// Options that several commands, and the Python package, share.
#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "core/similarity.h"
#include "core/text/analyzer.h"
#include "indexer/input/input.h"

namespace nearkin {

// The positional INPUT...
Flag AddInputPaths(Flags& flags, std::vector<std::string>* paths);
void AddInputFlags(Flags& flags, InputOptions* options);
void AddTextFlags(Flags& flags, TextOptions* options);
void AddMeasureFlags(Flags& flags, Measure* measure);
void AddThreadsFlag(Flags& flags, int* threads);

}  // namespace nearkin
