#include "core/base/sort.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace nearkin {

void SortKeys(std::span<uint64_t> keys) {
  // The vector sort asks the kernel for a random seed on every call.
  constexpr size_t kWorthVectors = 32;
  if (keys.size() < kWorthVectors) return std::sort(keys.begin(), keys.end());
  thread_local const hwy::Sorter sorter;  // Owns a scratch buffer and nothing else.
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

size_t SortDistinct(std::span<uint64_t> keys) {
  SortKeys(keys);
  return std::unique(keys.begin(), keys.end()) - keys.begin();
}

}  // namespace nearkin
