// Where a file of lines can be divided.
#pragma once

#include <cstdint>
#include <optional>

#include "storage/files/file.h"

namespace nearkin {

// Where the first line that begins at or after `offset` begins, or else the file ends. Nothing if
// the file cannot be read, and errno then says why.
std::optional<uint64_t> NextLineStart(const File& file, uint64_t offset);

}  // namespace nearkin
