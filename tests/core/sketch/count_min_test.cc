#include "core/sketch/count_min.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/sketch/heavy_hitters.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// A few items are very common and most are rare, as with phrases.
std::vector<uint64_t> SkewedStream(Random& random, size_t size) {
  std::vector<uint64_t> stream(size);
  for (uint64_t& hash : stream) hash = Mix(static_cast<uint64_t>(std::exp(9 * random.Uniform())));
  return stream;
}

TEST(CountMin, NeverUnderestimatesAndKeepsItsErrorBound) {
  for (int depth = 1; depth <= 4; ++depth) {
    double items = 0;
    double outside = 0;
    for (uint64_t seed = 0; seed < 10; ++seed) {
      Random random(seed);
      const std::vector<uint64_t> stream = SkewedStream(random, 2000);
      std::map<uint64_t, uint32_t> truth;
      for (const uint64_t hash : stream) ++truth[hash];
      CountMin plain(211, depth, seed);
      CountMin conservative = plain;
      plain.Add(stream);
      conservative.AddConservatively(stream);
      for (const auto& [hash, count] : truth) {
        ASSERT_GE(conservative.Estimate(hash), count);
        ASSERT_LE(conservative.Estimate(hash), plain.Estimate(hash));
        ++items;
        outside += plain.Estimate(hash) - count > std::exp(1) * 2000 / 211;
      }
    }
    EXPECT_LE(outside / items, std::exp(-depth));
  }
}

TEST(CountMin, BatchesOfAnySizeEqualOneAtATime) {
  for (const size_t size : {0, 1, 15, 16, 17, 100}) {
    Random random(size);
    const std::vector<uint64_t> stream = SkewedStream(random, size);
    CountMin batch(7, 2);
    CountMin single = batch;
    std::vector<uint32_t> estimates(size);
    batch.AddConservatively(stream, estimates);
    for (size_t i = 0; i < size; ++i) {
      single.AddConservatively({&stream[i], 1});
      EXPECT_EQ(estimates[i], single.Estimate(stream[i]));
    }
    batch.Estimate(stream, estimates);
    for (size_t i = 0; i < size; ++i) EXPECT_EQ(estimates[i], single.Estimate(stream[i]));
  }
}

TEST(CountMin, PlainShardsMergeToOnePass) {
  Random random(1);
  const std::vector<uint64_t> stream = SkewedStream(random, 1000);
  CountMin whole(64, 3);
  CountMin first = whole;
  CountMin second = whole;
  whole.Add(stream);
  first.Add(std::span(stream).first(400));
  second.Add(std::span(stream).subspan(400));
  CountMin merged = first;
  ASSERT_OK(merged.Merge(second));
  EXPECT_TRUE(std::ranges::equal(merged.counters(), whole.counters()));
  EXPECT_EQ(merged.total(), 1000);
}

TEST(CountMin, RefusesWhatItCannotCombine) {
  CountMin sketch(64, 3, 1);
  EXPECT_ERROR(sketch.Merge(CountMin(64, 3, 2)), "different seeds");
  EXPECT_ERROR(sketch.Merge(CountMin(65, 3, 1)), "different sizes");
}

TEST(CountMin, CountersStickAtTheirLimit) {
  CountMin sketch(4, 2);
  const std::vector<uint64_t> item = {42};
  sketch.Add(item);
  for (int doubling = 0; doubling < 33; ++doubling) ASSERT_OK(sketch.Merge(CountMin(sketch)));
  sketch.Add(item);
  sketch.AddConservatively(item);
  EXPECT_EQ(sketch.Estimate(42), CountMin::kSaturated);
}

void ExpectTrueBounds(const HeavyHitters& hitters, const std::vector<uint64_t>& stream) {
  std::map<uint64_t, uint32_t> truth;
  for (const uint64_t hash : stream) ++truth[hash];
  for (const auto& [hash, low, high] : hitters.Items()) {
    EXPECT_LE(low, truth[hash]);
    EXPECT_GE(high, truth[hash]);
  }
  EXPECT_LT(hitters.floor(), truth[Mix(1)]);
  for (const auto& [hash, count] : truth) {
    EXPECT_TRUE(count <= hitters.floor() || hitters.Holds(hash));
  }
}

TEST(HeavyHitters, HoldsAllAboveTheFloorWithTrueBoundsHoweverTheStreamIsCut) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const std::vector<uint64_t> stream = SkewedStream(random, 3000);
    const auto update = seed % 2 == 0 ? CountUpdate::kConservative : CountUpdate::kPlain;
    HeavyHitters whole(CountMin(256, 3, seed), update, 16);
    HeavyHitters pieces = whole;
    HeavyHitters merged = whole;
    const HeavyHitters empty = whole;
    std::vector<uint32_t> noticed;
    whole.Add(stream, noticed);
    for (size_t at = 0; at < stream.size(); at += 500) {
      pieces.Add({&stream[at], 500}, noticed);
      HeavyHitters shard = empty;
      shard.Add({&stream[at], 500}, noticed);
      ASSERT_OK(merged.Merge(shard));
    }
    ExpectTrueBounds(whole, stream);
    ExpectTrueBounds(merged, stream);
    std::string whole_bytes;
    std::string piece_bytes;
    whole.Encode(whole_bytes);
    pieces.Encode(piece_bytes);
    EXPECT_EQ(whole_bytes, piece_bytes);
  }
}

}  // namespace
}  // namespace nearkin
