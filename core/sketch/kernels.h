// The vector loops of the bottom-k sketch and the Bloom filter, dispatched at run time. Every
// target gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/hash.h"

namespace nearkin {

inline constexpr size_t kMixPadding = 8;

// Writes each Mix(hash + salt) that is below `limit`, and returns how many there are. `out` needs
// room for them all and kMixPadding more.
size_t MixAndKeepBelow(std::span<const uint64_t> hashes, uint64_t salt, uint64_t limit,
                       uint64_t* out);

// A Bloom block is a cache line of eight words, and an item owns one bit of each.
inline constexpr size_t kBloomWords = 8;

struct BloomProbe {
  BloomProbe() = default;
  BloomProbe(uint64_t hash, uint64_t salt, size_t blocks) {
    const uint64_t mixed = Mix(hash + salt);
    first_word = ScaleHash(mixed, blocks) * kBloomWords;
    bits = (mixed * kGoldenRatio) >> 16;
  }

  uint64_t bit(size_t word) const { return (bits >> (6 * word)) & 63; }

  size_t first_word;
  uint64_t bits;  // Six for each word.
};

void SetBloomBits(std::span<const uint64_t> hashes, uint64_t salt, std::span<uint64_t> words);
// Clears found[i] unless all the bits of hashes[i] are set.
void TestBloomBits(std::span<const uint64_t> hashes, uint64_t salt, std::span<const uint64_t> words,
                   uint8_t* found);

}  // namespace nearkin
