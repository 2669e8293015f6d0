#include "core/sketch/bottom_k.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/testing.h"

namespace nearkin {
namespace {

std::vector<uint64_t> Numbers(uint64_t first, size_t count) {
  std::vector<uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

BottomK Sketch(std::span<const uint64_t> items, Accuracy accuracy, uint64_t seed) {
  BottomK sketch(accuracy, seed);
  sketch.Add(items);
  return sketch;
}

std::string Bytes(const BottomK& sketch) {
  std::string bytes;
  sketch.Encode(bytes);
  return bytes;
}

TEST(BottomK, IsExactBelowKWhateverTheRepeats) {
  const size_t k = BottomK({0.1, 0.05}).k();
  for (const size_t count : {size_t{0}, size_t{1}, size_t{9}, k - 1}) {
    BottomK sketch({0.1, 0.05});
    for (int pass = 0; pass < 5; ++pass) sketch.Add(Numbers(0, count));
    EXPECT_EQ(sketch.Count(), (CountEstimate{count, count, count}));
  }
  EXPECT_FALSE(Sketch(Numbers(0, k), {0.1, 0.05}, 0).Count().exact());
}

TEST(BottomK, ErrsAsItsFormulaSaysAndKeepsItsBounds) {
  constexpr int kSeeds = 600;
  constexpr uint64_t kItems = 20000;
  const Accuracy accuracy = {0.1, 0.1};
  const std::vector<uint64_t> items = Numbers(0, kItems);
  double errors = 0;
  double squares = 0;
  int outside = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const CountEstimate count = Sketch(items, accuracy, seed).Count();
    const double error = static_cast<double>(count.estimate) / kItems - 1;
    errors += error;
    squares += error * error;
    outside += count.low > kItems || count.high < kItems;
  }
  const double expected = 1 / std::sqrt(BottomK(accuracy).k() - 2);
  EXPECT_NEAR(errors / kSeeds, 0, 3 * expected / std::sqrt(kSeeds));
  EXPECT_NEAR(std::sqrt(squares / kSeeds), expected, 0.1 * expected);
  EXPECT_LE(outside, accuracy.delta * kSeeds);
}

TEST(BottomK, TakesTheMedianOfCopiesForHighConfidence) {
  EXPECT_EQ(BottomK({0.2, 0.01}).copies(), 1);
  EXPECT_EQ(BottomK({0.2, 1e-3}).copies(), 3);
  EXPECT_EQ(BottomK({0.2, 1e-6}).copies(), 7);
  const std::vector<uint64_t> items = Numbers(0, 5000);
  for (int seed = 0; seed < 300; ++seed) {
    ASSERT_NEAR(Sketch(items, {0.2, 1e-6}, seed).Count().estimate, 5000, 1000);
  }
}

TEST(BottomK, MergedShardsEqualOnePassAndSurviveEncoding) {
  const Accuracy accuracy = {0.1, 1e-3};
  BottomK merged = Sketch(Numbers(3000, 7000), accuracy, 5);
  ASSERT_OK(merged.Merge(Sketch(Numbers(0, 4000), accuracy, 5)));
  const std::string bytes = Bytes(merged);
  EXPECT_EQ(bytes, Bytes(Sketch(Numbers(0, 10000), accuracy, 5)));
  ByteReader in(bytes);
  EXPECT_EQ(BottomK::Decode(in).value().Count(), merged.Count());
  EXPECT_ERROR(merged.Merge(BottomK(accuracy, 6)), "different seeds");
  EXPECT_ERROR(merged.CountShared(BottomK({}, 5)), "different accuracies");
}

TEST(BottomK, BoundsTheOverlapOfTwoStreams) {
  const Accuracy accuracy = {0.1, 0.05};
  const std::vector<uint64_t> a = Numbers(0, 10000);
  for (const uint64_t shared : {0, 100, 3000}) {
    const std::vector<uint64_t> b = Numbers(10000 - shared, 4000);
    int outside = 0;
    double sum = 0;
    for (int seed = 0; seed < 200; ++seed) {
      const auto both = Must(Sketch(a, accuracy, seed).CountShared(Sketch(b, accuracy, seed)));
      outside += both.low > shared || both.high < shared;
      sum += static_cast<double>(both.estimate);
    }
    EXPECT_LE(outside, 200 * accuracy.delta);
    EXPECT_NEAR(sum / 200, shared, 0.8 * std::sqrt(shared) + 0.01 * shared);
  }
  EXPECT_EQ(Must(Sketch(Numbers(0, 50), {}, 0).CountShared(Sketch(Numbers(30, 50), {}, 0))),
            (CountEstimate{20, 20, 20}));
}

}  // namespace
}  // namespace nearkin
