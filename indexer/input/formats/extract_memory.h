#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "indexer/input/formats/extract.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {

// What to lease from the MemoryBudget before Extract(). Dense markup makes a tree of many times its
// size. Most of a large PDF is pictures.
inline uint64_t MemoryToExtract(std::string_view bytes) {
  const uint64_t growth = RecogniseContainer(bytes) == Container::kPdf ? 4 : 64;
  return std::min<uint64_t>(growth * bytes.size(), kMaxTreeBytes);
}

}  // namespace nearkin
