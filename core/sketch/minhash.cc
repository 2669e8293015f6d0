#include "core/sketch/minhash.h"

#include <algorithm>

#include "core/base/hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sketch/minhash.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<uint32_t, 16>;

// Shingle hashes are already random, so multiplying by an odd number is permutation enough.
// kVectors of minima stay in registers for one pass over the shingles.
template <size_t kVectors>
void LowerMinima(size_t vectors, std::span<const uint64_t> shingles, const uint32_t* multipliers,
                 uint32_t* minima) {
  if constexpr (kVectors > 1) {
    if (vectors < kVectors)
      return LowerMinima<kVectors - 1>(vectors, shingles, multipliers, minima);
  }
  const LaneTag d;
  const size_t lanes = hn::Lanes(d);
  hn::Vec<LaneTag> least[kVectors];
#pragma GCC unroll 8
  for (size_t v = 0; v < kVectors; ++v) least[v] = hn::LoadU(d, minima + v * lanes);
  for (const uint64_t shingle : shingles) {
    const auto odd = hn::Or(hn::Set(d, static_cast<uint32_t>(shingle)), hn::Set(d, 1));
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectors; ++v) {
      least[v] = hn::Min(least[v], hn::Mul(odd, hn::LoadU(d, multipliers + v * lanes)));
    }
  }
#pragma GCC unroll 8
  for (size_t v = 0; v < kVectors; ++v) hn::StoreU(least[v], d, minima + v * lanes);
}

void MinHashKernel(std::span<const uint64_t> shingles, size_t count, const uint32_t* multipliers,
                   uint32_t* minima) {
  constexpr size_t kVectors = 8;
  constexpr size_t kCachedShingles = 2048;
  const size_t lanes = hn::Lanes(LaneTag());
  while (!shingles.empty()) {
    const auto part = shingles.first(std::min(shingles.size(), kCachedShingles));
    for (size_t at = 0; at < count; at += kVectors * lanes) {
      LowerMinima<kVectors>(hwy::DivCeil(count - at, lanes), part, multipliers + at, minima + at);
    }
    shingles = shingles.subspan(part.size());
  }
}

// Band b is values b, b + bands, b + 2 * bands and so on, so that a vector holds several bands.
void BandKeysKernel(const uint32_t* minima, size_t rows, std::span<uint64_t> keys) {
  const hn::CappedTag<uint64_t, 8> d;
  const hn::Rebind<uint32_t, decltype(d)> narrow;
  for (size_t band = 0; band < keys.size(); band += hn::Lanes(d)) {
    auto key = hn::ShiftLeft<32>(hn::Add(hn::Iota(d, 1), hn::Set(d, band)));
    for (size_t row = 0; row < rows; ++row) {
      const auto value = hn::PromoteTo(d, hn::LoadU(narrow, minima + row * keys.size() + band));
      key = hn::Mul(hn::Xor(key, value), hn::Set(d, kGoldenRatio));
      key = hn::Xor(key, hn::ShiftRight<32>(key));
    }
    uint64_t made[8];
    hn::StoreU(key, d, made);
    std::copy_n(made, std::min(hn::Lanes(d), keys.size() - band), &keys[band]);
  }
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(MinHashKernel);
HWY_EXPORT(BandKeysKernel);

MinHash::MinHash(size_t count, uint64_t seed)
    : count_(count), multipliers_(count + 16), minima_(count + 16) {
  Random random(seed);
  for (uint32_t& multiplier : multipliers_) multiplier = static_cast<uint32_t>(random.Next()) | 1;
}

std::span<const uint32_t> MinHash::Sketch(std::span<const uint64_t> shingles) {
  std::fill(minima_.begin(), minima_.end(), ~uint32_t{0});
  HWY_DYNAMIC_DISPATCH(MinHashKernel)(shingles, count_, multipliers_.data(), minima_.data());
  return std::span(minima_).first(count_);
}

void MinHash::BandKeys(size_t rows, std::span<uint64_t> keys) const {
  HWY_DYNAMIC_DISPATCH(BandKeysKernel)(minima_.data(), rows, keys);
}

}  // namespace nearkin
#endif
