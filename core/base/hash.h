// Frozen hash functions. Stored formats depend on every constant here.
#pragma once

#include <cstdint>
#include <string_view>

namespace nearkin {

inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// A bijection in which every input bit reaches every output bit (SplitMix64's finaliser).
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// The two halves of the 128-bit product, folded together.
inline uint64_t MultiplyFold(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Maps a uniform hash to [0, size) by its high bits.
inline uint64_t ScaleHash(uint64_t hash, uint64_t size) {
  return static_cast<uint64_t>((static_cast<__uint128_t>(hash) * size) >> 64);
}

// XXH3.
uint64_t HashBytes(std::string_view bytes, uint64_t seed = 0);

// SplitMix64: the same numbers on every platform, unlike the standard distributions.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(Mix(seed)) {}

  constexpr uint64_t Next() { return Mix(state_ += kGoldenRatio); }
  uint64_t Below(uint64_t bound) { return ScaleHash(Next(), bound); }
  // In [0, 1).
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace nearkin
