// Vectorised sorting.
#pragma once

#include <cstdint>
#include <span>

namespace nearkin {

void SortKeys(std::span<uint64_t> keys);

// Sorts, moves one of each value to the front, and returns how many there are.
size_t SortDistinct(std::span<uint64_t> keys);

}  // namespace nearkin
