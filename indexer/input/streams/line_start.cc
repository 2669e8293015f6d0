#include "indexer/input/streams/line_start.h"

#include <unistd.h>

#include <array>
#include <string_view>

#include "core/platform/files.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

std::optional<uint64_t> NextLineStart(const File& file, uint64_t offset) {
  if (offset == 0 || offset == Input::kToEnd) return offset;
  std::array<char, 8192> chunk;
  for (--offset;;) {
    const ssize_t count =
        Uninterrupted([&] { return pread(file.descriptor(), chunk.data(), chunk.size(), offset); });
    if (count < 0) return std::nullopt;
    if (count == 0) return offset;
    const size_t found = std::string_view(chunk.data(), count).find('\n');
    if (found != std::string_view::npos) return offset + found + 1;
    offset += count;
  }
}

}  // namespace nearkin
