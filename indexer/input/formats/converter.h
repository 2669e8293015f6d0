// Runs another program on a document, within the limits of time and memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin {

// The path by which a command reads its input.
inline constexpr char kConverterInput[] = "/dev/stdin";

// What the command printed. No shell is involved, and no name of the user's is an argument.
absl::StatusOr<std::string> RunConverter(std::vector<std::string> command, std::string_view input);

}  // namespace nearkin
