// Finds the programs and modules that come with nearkin. They hold what needs a heavy library, so
// that a command which does not use it does not load it.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

// The path of the file `name` that nearkin_companion() built, in the build folder, the installed
// tree or the Python package that this code runs from.
absl::StatusOr<std::string> FindCompanion(std::string_view name);

}  // namespace nearkin
