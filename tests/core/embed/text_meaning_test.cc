#include "core/embed/text_meaning.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/base/hash.h"
#include "tests/support/targets.h"

namespace nearkin {
namespace {

struct Sample {
  Sample(size_t sentences, size_t dimensions, Random& random) : meaning(dimensions) {
    for (uint32_t i = 0; i < sentences; ++i) {
      std::vector<float>& vector = vectors.emplace_back(dimensions);
      for (float& value : vector) value = static_cast<float>(random.Uniform() - 0.3);
      meaning.Add({{200 * i + 1, 200 * i + 150}, i + 1}, vector);
    }
  }

  std::vector<std::vector<float>> vectors;
  TextMeaning meaning;
};

double CosineOf(const std::vector<float>& a, const std::vector<float>& b) {
  const auto dot = [](const auto& x, const auto& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

TEST(TextMeaning, CosinesAreThoseOfTheVectorsOnEveryInstructionSet) {
  Random random(1);
  for (const size_t dimensions : {60, 384}) {
    for (const uint32_t rows : {0, 1, 3, 8}) {
      const Sample a(rows, dimensions, random), b(7, dimensions, random);
      std::vector<float> cosines, again;
      a.meaning.Cosines({0, rows}, b.meaning, cosines);
      ASSERT_EQ(cosines.size(), rows * 7);
      for (size_t i = 0; i < cosines.size(); ++i) {
        EXPECT_NEAR(cosines[i], CosineOf(a.vectors[i / 7], b.vectors[i % 7]), 0.002);
        EXPECT_NEAR(cosines[i], CosineOf(a.meaning.Vector(i / 7), b.meaning.Vector(i % 7)), 1e-6);
        EXPECT_EQ(cosines[i], a.meaning.Cosine(i / 7, b.meaning, i % 7));
      }
      OnEveryTarget([&] {
        a.meaning.Cosines({rows / 3, rows}, b.meaning, again);
        EXPECT_EQ(again, std::vector(cosines.end() - std::ssize(again), cosines.end()));
        EXPECT_EQ(again.size(), (rows - rows / 3) * 7);
      });
    }
  }
}

TEST(TextMeaning, DecodesOnlyWhatWasEncodedForSuchAText) {
  Random random(2);
  const std::string bytes = Sample(3, 20, random).meaning.Encode();
  const std::optional<TextMeaning> decoded = TextMeaning::Decode(bytes, 20, 550);
  ASSERT_TRUE(decoded);
  EXPECT_EQ(decoded->Encode(), bytes);
  EXPECT_EQ((*decoded)[2].span.begin, 401);
  EXPECT_EQ((*decoded)[2].tokens, 3);

  EXPECT_FALSE(TextMeaning::Decode(bytes, 20, 549));
  EXPECT_FALSE(TextMeaning::Decode(bytes, 19, 550));
  EXPECT_FALSE(TextMeaning::Decode(bytes + "x", 20, 550));
  EXPECT_FALSE(TextMeaning::Decode(bytes.substr(0, bytes.size() - 20).append(20, 0), 20, 550));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(TextMeaning::Decode(bytes.substr(0, size), 20, 550));
}

}  // namespace
}  // namespace nearkin
