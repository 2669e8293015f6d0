// The whole program, for main() and for the Python package's `nearkin` command.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/flags.h"
#include "indexer/input/input.h"

namespace nearkin {

// What a program that embeds this one can add to it.
struct Host {
  InputOptions input;  // Defaults, such as a Parquet reader.
};

Usage DescribeProgram();

// `arguments` leaves out the program's name. Returns the exit code.
int RunProgram(const std::vector<std::string>& arguments, Console& console, const Host& host = {});

}  // namespace nearkin
