#include "core/sketch/kernels.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sketch/kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<uint64_t, kBloomWords>;

size_t MixAndKeepBelowKernel(std::span<const uint64_t> hashes, uint64_t salt, uint64_t limit,
                             uint64_t* out) {
  size_t count = 0;
  size_t at = 0;
#if HWY_TARGET <= HWY_AVX3  // Other targets have no 64-bit multiplication to gain by.
  const WordTag d;
  for (; at + hn::Lanes(d) <= hashes.size(); at += hn::Lanes(d)) {
    auto x = hn::Add(hn::LoadU(d, &hashes[at]), hn::Set(d, salt));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<30>(x)), hn::Set(d, 0xBF58476D1CE4E5B9));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<27>(x)), hn::Set(d, 0x94D049BB133111EB));
    x = hn::Xor(x, hn::ShiftRight<31>(x));
    const auto keep = hn::Lt(x, hn::Set(d, limit));
    // In halves, since Highway 1.0 copies a table to the stack to compress 64-bit lanes.
    const hn::Repartition<uint32_t, WordTag> halves;
    const auto keep_halves = hn::MaskFromVec(hn::BitCast(halves, hn::VecFromMask(d, keep)));
    hn::StoreU(hn::BitCast(d, hn::Compress(hn::BitCast(halves, x), keep_halves)), d, out + count);
    count += hn::CountTrue(d, keep);
  }
#endif
  for (; at < hashes.size(); ++at) {
    out[count] = Mix(hashes[at] + salt);
    count += out[count] < limit;
  }
  return count;
}

// Calls visit(i, place, mask) for each vector of each hash's block, which is fetched ahead.
template <typename Word, typename Visit>
HWY_INLINE void VisitBlocks(std::span<const uint64_t> hashes, uint64_t salt, std::span<Word> words,
                            Visit visit) {
  constexpr size_t kAhead = 64;
  static constexpr std::array<uint64_t, kBloomWords> kShifts = {0, 6, 12, 18, 24, 30, 36, 42};
  const WordTag d;
  std::array<BloomProbe, kAhead> ring;
  for (size_t i = 0; i < hashes.size() + kAhead; ++i) {
    BloomProbe& probe = ring[i % kAhead];
    for (size_t word = 0; i >= kAhead && word < kBloomWords; word += hn::Lanes(d)) {
      const auto shifted = hn::Shr(hn::Set(d, probe.bits), hn::LoadU(d, &kShifts[word]));
      visit(i - kAhead, &words[probe.first_word + word],
            hn::Shl(hn::Set(d, 1), hn::And(shifted, hn::Set(d, 63))));
    }
    if (i >= hashes.size()) continue;
    probe = BloomProbe(hashes[i], salt, words.size() / kBloomWords);
    __builtin_prefetch(&words[probe.first_word]);
  }
}

void SetBloomBitsKernel(std::span<const uint64_t> hashes, uint64_t salt,
                        std::span<uint64_t> words) {
  VisitBlocks(hashes, salt, words, [](size_t, uint64_t* place, hn::Vec<WordTag> mask) HWY_ATTR {
    hn::StoreU(hn::Or(hn::LoadU(WordTag(), place), mask), WordTag(), place);
  });
}

void TestBloomBitsKernel(std::span<const uint64_t> hashes, uint64_t salt,
                         std::span<const uint64_t> words, uint8_t* found) {
  VisitBlocks(hashes, salt, words,
              [found](size_t i, const uint64_t* place, hn::Vec<WordTag> mask) HWY_ATTR {
                found[i] &= hn::AllTrue(WordTag(), hn::TestBit(hn::LoadU(WordTag(), place), mask));
              });
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(MixAndKeepBelowKernel);
HWY_EXPORT(SetBloomBitsKernel);
HWY_EXPORT(TestBloomBitsKernel);

size_t MixAndKeepBelow(std::span<const uint64_t> hashes, uint64_t salt, uint64_t limit,
                       uint64_t* out) {
  return HWY_DYNAMIC_DISPATCH(MixAndKeepBelowKernel)(hashes, salt, limit, out);
}

void SetBloomBits(std::span<const uint64_t> hashes, uint64_t salt, std::span<uint64_t> words) {
  HWY_DYNAMIC_DISPATCH(SetBloomBitsKernel)(hashes, salt, words);
}

void TestBloomBits(std::span<const uint64_t> hashes, uint64_t salt, std::span<const uint64_t> words,
                   uint8_t* found) {
  HWY_DYNAMIC_DISPATCH(TestBloomBitsKernel)(hashes, salt, words, found);
}

}  // namespace nearkin
#endif
