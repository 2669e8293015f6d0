// Every command, each defined in the file of its name.
#pragma once

#include <memory>

#include "cli/command.h"

namespace nearkin {

// Searching.

// Essays.

// Corpora.

// Index upkeep.

}  // namespace nearkin
