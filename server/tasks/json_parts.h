// Finds the parts of some JSON without parsing them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace nearkin::server {

inline constexpr size_t kMostJsonDepth = 64;
inline constexpr size_t kMostJsonParts = 100'000;

// Both as they are spelled. An array's elements have no name.
struct JsonPart {
  std::string_view name;
  std::string_view value;
};

// The members of an object, or the elements of an array. It checks the punctuation between them and
// how deep they are, and leaves the rest to their parsers.
absl::StatusOr<std::vector<JsonPart>> SplitJson(std::string_view json);

}  // namespace nearkin::server
