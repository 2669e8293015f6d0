// MinHash (Broder, 1997): two sets agree on each value with probability equal to their Jaccard
// similarity, independently from value to value, however small the sets.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nearkin {

// Not thread-safe: it owns the result.
class MinHash {
 public:
  // The i-th value depends on the seed but not on `count`.
  MinHash(size_t count, uint64_t seed);

  // `count` values, which last until the next call. Repeated shingles change nothing.
  std::span<const uint32_t> Sketch(std::span<const uint64_t> shingles);

  // One key for each band of `rows` of the last sketch's first rows * keys.size() values.
  void BandKeys(size_t rows, std::span<uint64_t> keys) const;

 private:
  size_t count_;
  // Both are padded to whole vectors.
  std::vector<uint32_t> multipliers_;
  std::vector<uint32_t> minima_;
};

}  // namespace nearkin
