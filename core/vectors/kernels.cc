// This target counts the bits of eight words in one instruction.
#define HWY_WANT_AVX3_DL

#include "core/vectors/kernels.h"

#include <algorithm>
#include <bit>

#include "core/base/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/vectors/kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag>
HWY_INLINE uint32_t BitsOf(Tag d, hn::Mask<Tag> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// A product of two floats is exact in a double, so it matters not whether a target fuses it.
double DotKernel(std::span<const float> a, std::span<const float> b) {
  constexpr size_t kSums = 32;
  const hn::CappedTag<double, 8> d;
  const hn::Rebind<float, decltype(d)> narrow;
  constexpr size_t kLanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> totals[kSums / kLanes];
#pragma GCC unroll 16
  for (auto& total : totals) total = hn::Zero(d);
  size_t at = 0;
  for (; at + kSums <= a.size(); at += kSums) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kSums / kLanes; ++i) {
      totals[i] = hn::MulAdd(hn::PromoteTo(d, hn::LoadU(narrow, &a[at + i * kLanes])),
                             hn::PromoteTo(d, hn::LoadU(narrow, &b[at + i * kLanes])), totals[i]);
    }
  }
#pragma GCC unroll 4
  for (size_t half = kSums / 2; half >= 8; half /= 2) {
#pragma GCC unroll 16
    for (size_t i = 0; i < half / kLanes; ++i)
      totals[i] = hn::Add(totals[i], totals[i + half / kLanes]);
  }
  double sums[8];
#pragma GCC unroll 8
  for (size_t i = 0; i < 8 / kLanes; ++i) hn::StoreU(totals[i], d, sums + i * kLanes);
  double sum =
      ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
  for (; at < a.size(); ++at) sum += static_cast<double>(a[at]) * b[at];
  return sum;
}

void RoundScaledKernel(std::span<const float> vector, double scale, int16_t* out) {
  const hn::CappedTag<double, 8> d;
  const hn::Rebind<float, decltype(d)> narrow;
  const hn::Rebind<int32_t, decltype(d)> whole;
  const hn::Rebind<int16_t, decltype(d)> small;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= vector.size(); at += hn::Lanes(d)) {
    const auto scaled =
        hn::Mul(hn::PromoteTo(d, hn::LoadU(narrow, &vector[at])), hn::Set(d, scale));
    hn::StoreU(hn::DemoteTo(small, hn::DemoteTo(whole, hn::Round(scaled))), small, out + at);
  }
  for (; at < vector.size(); ++at)
    out[at] = static_cast<int16_t>(__builtin_rint(vector[at] * scale));
}

// The sides of one group of planes for kRows rows, which share each load of the planes.
template <size_t kRows>
HWY_INLINE void FindGroupSides(const int16_t* group, size_t pairs, const int16_t* rows,
                               uint32_t* sides) {
#if HWY_TARGET == HWY_SCALAR
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t plane = 0; plane < kGroupPlanes; ++plane) {
      int32_t sum = 0;
      for (size_t i = 0; i < 2 * pairs; ++i)
        sum += rows[2 * pairs * row + i] * group[(i / 2 * kGroupPlanes + plane) * 2 + i % 2];
      sides[row] |= uint32_t{sum > 0} << plane;
    }
  }
#else
  const hn::CappedTag<int32_t, kGroupPlanes / 2> d;
  const hn::Repartition<int16_t, decltype(d)> halves;
  const size_t lanes = hn::Lanes(d);
  for (size_t plane = 0; plane < kGroupPlanes; plane += 2 * lanes) {
    hn::Vec<decltype(d)> sums[2 * kRows], others[2 * kRows];
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * kRows; ++i) sums[i] = others[i] = hn::Zero(d);
    for (size_t pair = 0; pair < pairs; ++pair) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 2 * kRows; ++i) {
        const auto row = hn::Set(d, LoadFixed<int32_t>(rows + 2 * (i / 2 * pairs + pair)));
        const auto planes =
            hn::LoadU(halves, group + 2 * (pair * kGroupPlanes + plane + i % 2 * lanes));
        sums[i] =
            hn::ReorderWidenMulAccumulate(d, hn::BitCast(halves, row), planes, sums[i], others[i]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * kRows; ++i) {
      const auto above = hn::Gt(hn::RearrangeToOddPlusEven(sums[i], others[i]), hn::Zero(d));
      sides[i / 2] |= BitsOf(d, above) << (plane + i % 2 * lanes);
    }
  }
#endif
}

void FindSidesKernel(const int16_t* planes, size_t pairs, const int16_t* rows,
                     std::span<VectorSketch> sketches) {
  constexpr size_t kRows = 4;
  std::ranges::fill(sketches, VectorSketch{});
  for (size_t first = 0; first < VectorSketch::kBits; first += kGroupPlanes) {
    const int16_t* const group = planes + 2 * pairs * first;
    for (size_t row = 0; row < sketches.size();) {
      uint32_t sides[kRows] = {};
      const size_t count = row + kRows <= sketches.size() ? kRows : 1;
      if (count == kRows) {
        FindGroupSides<kRows>(group, pairs, rows + 2 * pairs * row, sides);
      } else {
        FindGroupSides<1>(group, pairs, rows + 2 * pairs * row, sides);
      }
      for (size_t i = 0; i < count; ++i)
        sketches[row++].words[first / 64] |= uint64_t{sides[i]} << first % 64;
    }
  }
}

using WordTag = hn::CappedTag<uint64_t, 8>;

// The bits in which the words [kBegin, kEnd) of a vector of sketches differ from the query's.
template <size_t kBegin, size_t kEnd>
HWY_INLINE hn::Vec<WordTag> CountDiffering(const uint64_t* column, const uint64_t* query) {
  const WordTag d;
  const auto differing = [&](size_t word) HWY_ATTR {
    return hn::Xor(hn::LoadU(d, column + word * kTileSketches), hn::Set(d, query[word]));
  };
  auto count = hn::Zero(d);
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
#pragma GCC unroll 8
  for (size_t word = kBegin; word < kEnd; ++word)
    count = hn::Add(count, hn::PopulationCount(differing(word)));
#else
  // These targets count by bytes, and it pays to add those up only once.
  const hn::Repartition<uint8_t, WordTag> bytes;
  auto in_bytes = hn::Zero(bytes);
#pragma GCC unroll 8
  for (size_t word = kBegin; word < kEnd; ++word)
    in_bytes = hn::Add(in_bytes, hn::PopulationCount(hn::BitCast(bytes, differing(word))));
  count = hn::SumsOf8(in_bytes);
#endif
  return count;
}

size_t FindInTilesKernel(const uint64_t* tiles, uint32_t begin, uint32_t end,
                         const VectorSketch& sketch, const SketchFilter& filter, uint32_t* found) {
  constexpr auto kAt = SketchFilter::kCheckpoints;
  const WordTag d;
  const hn::RebindToSigned<WordTag> counts;
  // Copies, which a store to `found` cannot change, so that they stay in registers.
  const auto query = sketch.words;
  const auto most = filter.most;
  const auto within = [&](hn::Vec<WordTag> count, size_t checkpoint) HWY_ATTR {
    return BitsOf(counts,
                  hn::Lt(hn::BitCast(counts, count), hn::Set(counts, most[checkpoint] + 1)));
  };
  const size_t lanes = hn::Lanes(d);
  size_t size = 0;
  for (size_t at = begin - begin % lanes; at < end; at += lanes) {
    const uint64_t* const column = tiles + at / kTileSketches * kTileWords + at % kTileSketches;
    auto count = CountDiffering<0, kAt[0]>(column, query.data());
    uint32_t passing = within(count, 0);
    if (HWY_LIKELY(passing == 0)) continue;
    count = hn::Add(count, CountDiffering<kAt[0], kAt[1]>(column, query.data()));
    passing &= within(count, 1);
    if (passing == 0) continue;
    count = hn::Add(count, CountDiffering<kAt[1], kAt[2]>(column, query.data()));
    for (passing &= within(count, 2); passing != 0; passing &= passing - 1) {
      const size_t place = at + std::countr_zero(passing);
      if (place >= begin && place < end) found[size++] = place;
    }
  }
  return size;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(DotKernel);
HWY_EXPORT(RoundScaledKernel);
HWY_EXPORT(FindSidesKernel);
HWY_EXPORT(FindInTilesKernel);

double Dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(DotKernel)(a, b);
}

void RoundScaled(std::span<const float> vector, double scale, int16_t* out) {
  HWY_DYNAMIC_DISPATCH(RoundScaledKernel)(vector, scale, out);
}

void FindSides(const int16_t* planes, size_t pairs, const int16_t* rows,
               std::span<VectorSketch> sketches) {
  HWY_DYNAMIC_DISPATCH(FindSidesKernel)(planes, pairs, rows, sketches);
}

size_t FindInTiles(const uint64_t* tiles, uint32_t begin, uint32_t end, const VectorSketch& query,
                   const SketchFilter& filter, uint32_t* found) {
  return HWY_DYNAMIC_DISPATCH(FindInTilesKernel)(tiles, begin, end, query, filter, found);
}

}  // namespace nearkin
#endif
