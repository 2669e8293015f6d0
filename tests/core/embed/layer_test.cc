#include "core/embed/layer.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "core/base/hash.h"
#include "tests/support/targets.h"

namespace nearkin {
namespace {

constexpr uint32_t kTokens = 100;

// A layer's output for two sentences, when `value(row, column)` gives each weight and each input.
template <typename Value>
std::vector<float> RunOn(Value value) {
  const ModelConfig config = {.heads = 2, .width = 80, .inner_width = 130, .epsilon = 1e-5F};
  const auto linear = [&](size_t rows, size_t columns) {
    return MakeLinear(rows, columns, [&](size_t row, float* weights) {
      for (size_t column = 0; column < columns; ++column) weights[column] = value(row, column) / 8;
      return 0.1F;
    });
  };
  const size_t width = config.width, inner = config.inner_width;
  const LayerNorm norm = {std::vector<float>(width, 1), std::vector<float>(width, 0)};
  const Layer layer = {linear(3 * width, width), linear(width, width), norm,
                       linear(inner, width),     linear(width, inner), norm};
  Batch batch(config, 2 * kTileLanes);
  batch.sentences = {{0, 37}, {37, kTokens}};
  const auto state = [&](size_t i) -> float& {
    return batch.TileOf(i / width)[i % width].lanes[i / width % kTileLanes];
  };
  std::vector<float> states(kTokens * width);
  for (size_t i = 0; i < states.size(); ++i) state(i) = value(i / width, i % width);
  RunLayer(layer, /*first_tokens=*/false, batch);
  for (size_t i = 0; i < states.size(); ++i) states[i] = state(i);
  return states;
}

// Instruction sets differ in how wide their sums are, so one that overflowed would stand out.
template <typename Value>
void ExpectTheSameOnEveryTarget(Value value) {
  const std::vector<float> expected = RunOn(value);
  OnEveryTarget([&] {
    const std::vector<float> states = RunOn(value);
    double squares = 0;
    for (size_t i = 0; i < states.size(); ++i) squares += std::pow(states[i] - expected[i], 2);
    EXPECT_LT(std::sqrt(squares / static_cast<double>(states.size())), 0.01);
  });
}

TEST(Layer, IsTheSameOnEveryInstructionSet) {
  ExpectTheSameOnEveryTarget([](size_t row, size_t column) {
    return static_cast<float>(2 * Random(row << 16 | column).Uniform() - 1);
  });
}

// Rotation turns one large feature into a whole block of equal ones, and the reverse.
TEST(Layer, DoesNotOverflowWhenWeightsAndInputsAgree) {
  ExpectTheSameOnEveryTarget(
      [](size_t row, size_t column) { return column % kBlock == row % 3 ? 9.0F : 0.0F; });
  ExpectTheSameOnEveryTarget(
      [](size_t row, size_t column) { return std::popcount(row & column) % 2 ? -1.0F : 1.0F; });
}

}  // namespace
}  // namespace nearkin
