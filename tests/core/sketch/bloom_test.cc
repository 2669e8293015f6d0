#include "core/sketch/bloom.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/sketch/kernels.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

std::vector<uint64_t> Hashes(Random& random, size_t count) {
  std::vector<uint64_t> hashes(count);
  for (uint64_t& hash : hashes) hash = random.Next();
  return hashes;
}

double ShareFound(const BloomFilter& filter, std::span<const uint64_t> hashes) {
  std::vector<uint8_t> found(hashes.size());
  filter.Contains(hashes, found);
  return std::accumulate(found.begin(), found.end(), 0.0) / static_cast<double>(hashes.size());
}

std::string Bytes(const BloomFilter& filter) {
  std::string bytes;
  filter.Encode(bytes);
  return bytes;
}

TEST(BloomFilter, ForgetsNothingAndErrsAtTheRateAskedFor) {
  constexpr int kSeeds = 20;
  Random random(1);
  const std::vector<uint64_t> members = Hashes(random, 20000);
  const std::vector<uint64_t> others = Hashes(random, 100000);
  for (const double rate : {0.3, 0.01, 2e-4}) {
    const BloomShape shape = BloomShape::For(members.size(), rate);
    double measured = 0;
    double from_bits = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
      BloomFilter filter(shape, false, seed);
      filter.Add(members);
      ASSERT_EQ(ShareFound(filter, members), 1);
      EXPECT_NEAR(filter.EstimateItems(), 20000, 600);
      measured += ShareFound(filter, others) / kSeeds;
      from_bits += filter.FalsePositive() / kSeeds;
    }
    EXPECT_NEAR(measured, rate, 0.02 * rate + 3 * std::sqrt(rate / kSeeds / 100000));
    EXPECT_NEAR(from_bits, rate, 0.06 * rate);
  }
}

TEST(BloomFilter, IsNearlyAsSmallAsAClassicOne) {
  for (const double rate : {0.05, 0.01, 1e-3, 1e-6, 1e-9}) {
    const BloomShape shape = BloomShape::For(1000000, rate);
    EXPECT_LT(512.0 * shape.tables * shape.blocks / 1e6, 1.2 * -std::log2(rate) / std::log(2));
  }
}

TEST(BloomFilter, RemovingUndoesAdding) {
  Random random(2);
  const std::vector<uint64_t> kept = Hashes(random, 1000);
  const std::vector<uint64_t> gone = Hashes(random, 1000);
  BloomFilter filter({2, 50}, true);
  filter.Add(kept);
  const std::string before = Bytes(filter);
  const double rate = filter.FalsePositive();
  filter.Add(gone);
  filter.Remove(gone);
  EXPECT_EQ(Bytes(filter), before);
  EXPECT_EQ(filter.FalsePositive(), rate);
  ByteReader in(before);
  const BloomFilter decoded = BloomFilter::Decode(in).value();
  EXPECT_EQ(decoded.FalsePositive(), rate);
  EXPECT_EQ(ShareFound(decoded, kept), 1);
}

TEST(BloomFilter, SaturatedCountersLoseNothing) {
  Random random(3);
  const std::vector<uint64_t> kept = Hashes(random, 20);
  const std::vector<uint64_t> gone = Hashes(random, 1000);  // About 16 for each counter.
  BloomFilter filter({1, 1}, true);
  filter.Add(kept);
  filter.Add(gone);
  filter.Remove(gone);
  EXPECT_EQ(ShareFound(filter, kept), 1);
}

TEST(SketchKernels, EveryTargetEqualsThePlainDefinition) {
  Random random(4);
  const std::vector<uint64_t> hashes = Hashes(random, 203);
  std::vector<uint64_t> small;
  std::vector<uint64_t> words(5 * kBloomWords);
  for (const uint64_t hash : hashes) {
    if (Mix(hash + 7) < kGoldenRatio) small.push_back(Mix(hash + 7));
    const BloomProbe probe(hash, 7, 5);
    for (size_t i = 0; i < kBloomWords; ++i) words[probe.first_word + i] |= 1UL << probe.bit(i);
  }
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<uint64_t> kept(hashes.size() + kMixPadding);
    kept.resize(MixAndKeepBelow(hashes, 7, kGoldenRatio, kept.data()));
    EXPECT_EQ(kept, small);
    std::vector<uint64_t> set(words.size());
    std::vector<uint8_t> found(hashes.size(), 1);
    SetBloomBits(hashes, 7, set);
    EXPECT_EQ(set, words);
    TestBloomBits(hashes, 7, set, found.data());
    EXPECT_EQ(std::ranges::count(found, 1), hashes.size());
    for (size_t block = 0; block < 5; ++block) set[block * kBloomWords + block] = 0;
    TestBloomBits(hashes, 7, set, found.data());
    EXPECT_EQ(std::ranges::count(found, 1), 0);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace nearkin
