// Also test the target that only these kernels have.
#define HWY_WANT_AVX3_DL

#include "tests/support/vectors.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/bytes.h"
#include "core/base/union_find.h"
#include "core/vectors/bucket_linker.h"
#include "core/vectors/dense_vector.h"
#include "core/vectors/hyperplanes.h"
#include "core/vectors/sketch_bands.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

double CosineOf(const Vector& a, const Vector& b) {
  DenseVector x;
  DenseVector y;
  x.Assign(AsBytes(a));
  y.Assign(AsBytes(b));
  return x.Cosine(y);
}

std::vector<VectorSketch> SketchAll(const std::vector<Vector>& vectors, uint64_t seed = 1) {
  const Hyperplanes planes(vectors[0].size(), seed);
  VectorSketcher sketcher(planes);
  for (const Vector& vector : vectors) sketcher.Add(vector);
  const std::span<const VectorSketch> sketches = sketcher.Finish();
  return {sketches.begin(), sketches.end()};
}

TEST(Vectors, CosineIsExactAndTheSameOnEveryTarget) {
  Random random(1);
  for (const size_t dimensions : {2, 31, 32, 100, 1536}) {
    const Vector a = RandomDirection(random, dimensions);
    const Vector b = AtCosine(random, a, 0.7);
    const double cosine = CosineOf(a, b);
    EXPECT_NEAR(cosine, PlainCosine(a, b), 1e-12);
    OnEveryTarget([&] { EXPECT_EQ(CosineOf(a, b), cosine); });
    Vector tripled = a;
    for (float& value : tripled) value *= 3;
    EXPECT_EQ(CosineOf(a, tripled), 1);
  }
  EXPECT_EQ(CosineOf({3, 4}, {4, 3}), 0.96);
  EXPECT_NEAR(CosineOf({3e37F, 4e37F}, {4e-37F, 3e-37F}), 0.96, 1e-6);
}

TEST(Vectors, SketchesArePinnedOnEveryTargetAloneOrTogether) {
  Random random(2);
  std::vector<Vector> vectors(39, Vector(77));
  for (Vector& vector : vectors) {
    for (float& value : vector) value = static_cast<float>(random.Below(2001)) - 1000;
  }
  OnEveryTarget([&] {
    const std::vector<VectorSketch> sketches = SketchAll(vectors);
    EXPECT_EQ(HashBytes(AsBytes(sketches)), 10013282752776580705U);
    EXPECT_EQ(SketchAll({vectors[5]})[0], sketches[5]);
  });
}

// The promised recall rests on this: the count is binomial even for vectors of one or two numbers.
TEST(Vectors, BitsDifferIndependentlyWithTheAngle) {
  constexpr int kPairs = 200;
  Random random(3);
  for (const size_t dimensions : {2, 3, 96}) {
    for (const bool sparse : {false, true}) {
      const double p = std::acos(0.8) / std::numbers::pi;
      const double mean = VectorSketch::kBits * p;
      const double variance = mean * (1 - p);
      double sum = 0;
      double squares = 0;
      for (int seed = 0; seed < kPairs; ++seed) {
        Vector a = sparse ? Vector(dimensions) : RandomDirection(random, dimensions);
        Vector b = a;
        if (sparse) a[0] = 1, b[0] = 4, b[1] = 3;
        const auto pair = SketchAll({a, sparse ? b : AtCosine(random, a, 0.8)}, seed);
        const double excess = pair[0].Distance(pair[1]) - mean;
        sum += excess;
        squares += excess * excess;
      }
      EXPECT_NEAR(sum / kPairs, 0, 4 * std::sqrt(variance / kPairs)) << dimensions;
      EXPECT_NEAR(squares / kPairs / variance, 1, 0.35) << dimensions;
    }
  }
}

TEST(Vectors, BandsAndFilterMissAsOftenAsTheySayAmongCloseVectors) {
  constexpr int kSeeds = 100;
  constexpr size_t kPairs = 30;
  constexpr double kCosine = 0.95;
  const Bands bands = FewestSketchBands(/*r=*/20, kCosine, /*miss=*/0.1, /*most=*/1000);
  EXPECT_LT(SketchBandRecall({20, bands.t - 1}, kCosine), 0.9);
  const SketchFilter filter = SketchFilter::For(kCosine, /*miss=*/0.06);
  Random random(4);
  const Vector centre = RandomDirection(random, 64);
  double banded = 0;
  double passed = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::vector<Vector> vectors;
    while (vectors.size() < 2 * kPairs) {
      vectors.push_back(AtCosine(random, centre, 0.9));
      vectors.push_back(AtCosine(random, vectors.back(), kCosine));
    }
    const std::vector<VectorSketch> sketches = SketchAll(vectors, seed);
    std::vector<SketchBand> each;
    for (int i = 0; i < bands.t; ++i) each.emplace_back(bands.r, i, seed);
    for (size_t i = 0; i < sketches.size(); i += 2) {
      banded += std::ranges::any_of(each, [&](const SketchBand& band) {
        return band.Key(sketches[i]) == band.Key(sketches[i + 1]);
      });
      passed += filter.Passes(sketches[i], sketches[i + 1]);
    }
  }
  EXPECT_NEAR(banded / (kSeeds * kPairs), SketchBandRecall(bands, kCosine), 0.025);
  EXPECT_GT(passed / (kSeeds * kPairs), 0.94);
  EXPECT_LT(passed / (kSeeds * kPairs), 0.995);
}

TEST(Vectors, ATableFindsWhatPassesTheFilterOnEveryTarget) {
  Random random(5);
  const std::vector<VectorSketch> sketches = SketchAll(RelatedVectors(random, 150, 24, 0.7));
  SketchTable table;
  for (const VectorSketch& sketch : sketches) table.Add(sketch);
  EXPECT_EQ(SketchInTiles(table.tiles().data(), 131), sketches[131]);
  OnEveryTarget([&] {
    Buffer<uint32_t> scratch;
    for (const SketchFilter filter : {SketchFilter::For(0.9, 0.1), SketchFilter::Open()}) {
      for (uint32_t begin = 0; begin < 150; begin += 7) {
        const uint32_t end = begin + random.Below(100);
        std::vector<uint32_t> expected;
        for (uint32_t i = begin; i < std::min(end, table.size()); ++i) {
          if (filter.Passes(sketches[begin], sketches[i])) expected.push_back(i);
        }
        EXPECT_TRUE(
            std::ranges::equal(table.Find(sketches[begin], filter, begin, end, scratch), expected));
      }
    }
  });
}

TEST(Vectors, ABucketIsLinkedAsItsPassingPairsAreEvenWithCrowds) {
  Random random(6);
  std::vector<Vector> vectors = RelatedVectors(random, 150, 32, 0);
  while (vectors.size() < 700) {
    // Crowds around five vectors, and strays that only a crowd's later members may reach.
    const bool stray = random.Below(5) == 0;
    const Vector& from = vectors[stray ? random.Below(vectors.size()) : random.Below(5)];
    vectors.push_back(AtCosine(random, from, stray ? 0.86 : 0.96));
  }
  const std::vector<VectorSketch> sketches = SketchAll(vectors);
  const SketchFilter filter = SketchFilter::For(0.9, 0.1);
  UnionFind expected(sketches.size());
  UnionFind linked(sketches.size());
  BucketLinker linker(filter);
  for (size_t later = 0; later < sketches.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      if (filter.Passes(sketches[later], sketches[earlier])) expected.Join(later, earlier);
    }
    linker.Add(later, sketches[later], [&](uint64_t a, uint64_t b) {
      EXPECT_GT(a, b);
      EXPECT_TRUE(linked.Join(a, b));
    });
  }
  for (size_t i = 0; i < sketches.size(); ++i) EXPECT_EQ(linked.Root(i), expected.Root(i));
}

TEST(Vectors, ABucketTooLargeToHoldIsLinkedWhole) {
  constexpr size_t kCount = BucketLinker::kMostHeld + 10;
  const std::vector<VectorSketch> sketches = SketchAll({{1, 0}, {0, 1}});
  UnionFind linked(kCount);
  BucketLinker linker(SketchFilter::For(0.9, 0.1));
  size_t links = 0;
  for (size_t i = 0; i < kCount; ++i)
    linker.Add(i, sketches[i == 7], [&](uint64_t a, uint64_t b) { links += linked.Join(a, b); });
  EXPECT_EQ(links, kCount - 1);
}

}  // namespace
}  // namespace nearkin
