// The whole program, for main() and for the Python package's `nearkin` command.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/flags.h"
#include "cli/host.h"

namespace nearkin {

Usage DescribeProgram();

// `arguments` leaves out the program's name. Returns the exit code.
int RunProgram(const std::vector<std::string>& arguments, Console& console, const Host& host = {});
// The same for a caller that reports an error itself, and flushes the console.
absl::Status ParseAndRun(const std::vector<std::string>& arguments, Console& console,
                         const Host& host);

}  // namespace nearkin
