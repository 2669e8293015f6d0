#include "core/sketch/simhash.h"

#include <algorithm>
#include <array>

#include "core/base/hash.h"
#include "core/sketch/gaussian.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sketch/simhash.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The table fits the first-level cache. Its second half is its first negated, so that two shingles
// with the same window cancel as often as they add up.
constexpr int kTableBits = 14;
constexpr size_t kWindow = 256;
// So many coordinates can be summed in 16 bits.
constexpr size_t kNarrowRun = 32;

// Adds each shingle's window of coordinates to kWindow sums.
void ProjectKernel(std::span<const uint64_t> shingles, const int16_t* table, uint64_t multiplier,
                   float* sums) {
  const hn::CappedTag<int16_t, 32> d;
  const hn::CappedTag<int32_t, 16> wide;
  const hn::Rebind<int16_t, decltype(wide)> narrow;
  const hn::Rebind<float, decltype(wide)> real;
  constexpr size_t kVectors = 8;
  const size_t lanes = hn::Lanes(d);
  while (!shingles.empty()) {
    const auto run = shingles.first(std::min(shingles.size(), kNarrowRun));
    shingles = shingles.subspan(run.size());
    int16_t partial[kWindow];
    for (size_t plane = 0; plane < kWindow; plane += kVectors * lanes) {
      hn::Vec<decltype(d)> sum[kVectors];
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) sum[v] = hn::Zero(d);
      for (const uint64_t shingle : run) {
        const int16_t* window = table + (shingle * multiplier >> (64 - kTableBits)) + plane;
#pragma GCC unroll 8
        for (size_t v = 0; v < kVectors; ++v) {
          sum[v] = hn::Add(sum[v], hn::LoadU(d, window + v * lanes));
        }
      }
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) hn::StoreU(sum[v], d, partial + plane + v * lanes);
    }
    // Floats cannot overflow, and each sum is added in the same order on every target.
    for (size_t plane = 0; plane < kWindow; plane += hn::Lanes(wide)) {
      const auto part =
          hn::ConvertTo(real, hn::PromoteTo(wide, hn::LoadU(narrow, partial + plane)));
      hn::StoreU(hn::Add(hn::LoadU(real, sums + plane), part), real, sums + plane);
    }
  }
}

void SimHashKernel(std::span<const uint64_t> shingles, const int16_t* table,
                   std::span<const uint64_t> multipliers, uint64_t* signs) {
  const hn::CappedTag<float, 16> d;
  for (const uint64_t multiplier : multipliers) {
    float sums[kWindow] = {};
    ProjectKernel(shingles, table, multiplier, sums);
    for (size_t word = 0; word < kWindow; word += 64, ++signs) {
      *signs = 0;
      for (size_t bit = 0; bit < 64; bit += hn::Lanes(d)) {
        uint8_t bits[8] = {};
        hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, sums + word + bit), hn::Zero(d)), bits);
        *signs |= static_cast<uint64_t>(bits[0] | bits[1] << 8) << bit;
      }
    }
  }
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {
namespace {

using HWY_NAMESPACE::kTableBits;
using HWY_NAMESPACE::kWindow;

// Fewer Gaussian planes cost no more than rotated ones.
constexpr size_t kLeastRotatedBits = 1536;

}  // namespace

HWY_EXPORT(SimHashKernel);

SimHash::SimHash(size_t bits, uint64_t seed, Planes planes) : bits_(bits) {
  if (planes == Planes::kFastest && bits >= kLeastRotatedBits) {
    const size_t blocks = hwy::DivCeil(bits, RotatedPlanes::kBlockBits);
    rotated_.emplace(blocks, seed);
    signs_.resize(blocks * RotatedPlanes::kBlockBits / 64 + 1);
    return;
  }
  gaussians_.resize((size_t{1} << kTableBits) + kWindow);
  multipliers_.resize(hwy::DivCeil(bits, kWindow));
  signs_.resize(multipliers_.size() * kWindow / 64 + 1);
  Random random(seed);
  constexpr size_t kHalf = size_t{1} << (kTableBits - 1);
  for (size_t i = 0; i < gaussians_.size(); ++i) {
    gaussians_[i] = i < kHalf ? Gaussian(random) : static_cast<int16_t>(-gaussians_[i - kHalf]);
  }
  for (uint64_t& multiplier : multipliers_) multiplier = random.Next() | 1;
}

std::span<const uint64_t> SimHash::Sketch(std::span<const uint64_t> shingles) {
  if (rotated_) {
    rotated_->Sides(shingles, signs_.data());
  } else {
    HWY_DYNAMIC_DISPATCH(SimHashKernel)(shingles, gaussians_.data(), multipliers_, signs_.data());
  }
  return std::span(signs_).first(hwy::DivCeil(bits_, size_t{64}));
}

void SimHash::BandKeys(size_t rows, std::span<uint64_t> keys) const {
  for (size_t band = 0; band < keys.size(); ++band) {
    const size_t first = band * rows;
    const __uint128_t pair =
        static_cast<__uint128_t>(signs_[first / 64 + 1]) << 64 | signs_[first / 64];
    keys[band] = Mix((static_cast<uint64_t>(pair >> first % 64) << (64 - rows)) ^ Mix(band + 1));
  }
}

}  // namespace nearkin
#endif
