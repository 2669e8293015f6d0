// A quick limit on how many shingles another set shares with this one, which is never too low.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace nearkin {

// The low 16 bits of a shingle's hash.
using Mark = uint16_t;

// Which marks a set has. A shingle whose mark is absent is not in the set; one that is not in a set
// of n is taken for a member n times in 65,536.
class MarkTable {
 public:
  void Assign(std::span<const uint64_t> shingles);

  // At least as many as are in the set. `others` are shingles or their marks.
  template <typename T>
  uint64_t MostShared(std::span<const T> others) const {
    uint64_t count = 0;
#pragma GCC unroll 4
    for (const T other : others) count += bits_[Mark(other) / 64] >> other % 64 & 1;
    return count;
  }

  // The same or more. Where the processor can hold a table of 2,048 bits in registers it is six
  // times as quick, and a mark of another set counts n times in 2,048. Elsewhere it is their
  // number.
  uint64_t RoughlyShared(std::span<const Mark> others) const;

 private:
  std::array<uint64_t, (1 << 16) / 64> bits_;
  std::array<uint16_t, 128>
      rough_;  // A mark's low seven bits choose a word, and its top four a bit.
};

}  // namespace nearkin
