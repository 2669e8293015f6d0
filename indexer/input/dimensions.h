// The length of the vectors in some inputs.
#pragma once

#include <cstdint>
#include <span>

#include "indexer/input/streams/input.h"

namespace nearkin {

// The length that most of a sample have, so that one bad record at the top does not set all others
// aside. 0 if none is found. Pipes are left unread.
absl::StatusOr<uint32_t> CommonDimensions(std::span<const Input> inputs,
                                          const InputOptions& options);

}  // namespace nearkin
