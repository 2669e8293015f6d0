#include "core/sketch/marks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sketch/marks.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

uint64_t RoughlySharedKernel([[maybe_unused]] const uint16_t* table, std::span<const Mark> others) {
#if HWY_TARGET <= HWY_AVX3
  const hn::Full512<uint16_t> d;
  uint64_t count = 0;
  for (size_t at = 0; at < others.size(); at += 32) {
    const auto wanted = hn::FirstN(d, std::min<size_t>(32, others.size() - at));
    const auto marks = hn::MaskedLoad(wanted, d, &others[at]);
    const auto look_up = [&](const uint16_t* half) HWY_ATTR {
      return hn::Vec512<uint16_t>{_mm512_permutex2var_epi16(hn::LoadU(d, half).raw, marks.raw,
                                                            hn::LoadU(d, half + 32).raw)};
    };
    const auto words =
        hn::IfThenElse(hn::TestBit(marks, hn::Set(d, 64)), look_up(table + 64), look_up(table));
    const auto found = hn::TestBit(words >> hn::ShiftRight<12>(marks), hn::Set(d, 1));
    count += hn::CountTrue(d, hn::And(wanted, found));
  }
  return count;
#else
  return others.size();
#endif
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(RoughlySharedKernel);

void MarkTable::Assign(std::span<const uint64_t> shingles) {
  bits_.fill(0);
  rough_.fill(0);
  for (const uint64_t shingle : shingles) {
    const auto mark = static_cast<Mark>(shingle);
    bits_[mark / 64] |= uint64_t{1} << mark % 64;
    rough_[mark % rough_.size()] |= 1 << (mark >> 12);
  }
}

uint64_t MarkTable::RoughlyShared(std::span<const Mark> others) const {
  return HWY_DYNAMIC_DISPATCH(RoughlySharedKernel)(rough_.data(), others);
}

}  // namespace nearkin
#endif
