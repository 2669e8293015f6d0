#include "core/embed/whole_texts.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "core/base/hash.h"
#include "core/embed/own_direction.h"
#include "core/linear/matrix.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

// The change along a text is taken as so many terms of a cosine series, which are slow enough not
// to mind a sentence that was split, merged or moved a little.
constexpr int kWaves = 4;
// In unrelated texts each term shrinks with the root of their length, so it is scaled back up by
// the root of the tokens over this. In a long text, the terms then weigh as much as the mean.
constexpr double kTokensOfEqualScale = 80;
// Numbers weigh as much as all else in a text that has one for so many tokens.
constexpr double kTokensForNumber = 5;

// The runs of digits, in any script. "1,200.5" and "1 200,5" both give 1, 200 and 5.
std::vector<std::string> NumbersIn(std::string_view text) {
  std::vector<std::string> numbers;
  bool within = false;
  for (size_t at = 0; at < text.size();) {
    const int digit = u_charDigitValue(NextCodePoint(text, at));
    if (digit >= 0 && !within) numbers.emplace_back();
    if ((within = digit >= 0)) numbers.back() += static_cast<char>('0' + digit);
  }
  return numbers;
}

// A model hardly tells one number from another, so notices that differ only in their figures would
// be duplicates. This turns the vector in a way that the numbers decide. Two texts with the same
// numbers keep about their cosine, and others lose some of it.
void TurnByNumbers(std::string_view text, double tokens, std::span<float> vector) {
  std::vector<std::string> numbers = NumbersIn(text);
  if (numbers.empty() || tokens == 0) return;
  const double weight = kTokensForNumber * static_cast<double>(numbers.size()) / tokens;
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::vector<float> turns(vector.size());
  for (const std::string& number : numbers) AddOwnDirection(number, 1, turns);
  Normalize(turns);
  const auto scale = static_cast<float>(std::sqrt(weight * static_cast<double>(vector.size())));
  for (size_t i = 0; i < vector.size(); ++i) vector[i] *= 1 + scale * turns[i];
}

class ModelEmbedder : public Embedder {
 public:
  ModelEmbedder(Encoder encoder, Workers* workers)
      : encoder_(std::move(encoder)), workers_(workers) {}

  uint32_t dimensions() const override { return encoder_.dimensions(); }
  std::string name() const override { return encoder_.name(); }
  std::string fingerprint() const override { return encoder_.fingerprint(); }

  absl::Status Embed(std::span<const std::string_view> texts,
                     std::span<float> vectors) const override {
    Workers alone(1);
    Observer quiet;
    NK_ASSIGN_OR_RETURN(const std::vector<TextMeaning> meanings,
                        encoder_.Read(texts, workers_ != nullptr ? *workers_ : alone, quiet));
    for (size_t i = 0; i < texts.size(); ++i)
      std::ranges::copy(WholeVector(texts[i], meanings[i]), &vectors[i * dimensions()]);
    return absl::OkStatus();
  }

 private:
  Encoder encoder_;
  Workers* workers_;
};

}  // namespace

std::vector<float> WholeVector(std::string_view text, const TextMeaning& meaning) {
  const size_t dimensions = meaning.dimensions();
  double total = 0, passed = 0;
  for (const TextMeaning::Sentence& sentence : meaning.sentences()) total += sentence.tokens;
  Matrix terms(kWaves + 1, dimensions);
  for (size_t i = 0; i < meaning.size(); ++i) {
    const std::vector<float> vector = meaning.Vector(i);
    const double from = passed / total, to = (passed += meaning[i].tokens) / total;
    for (int wave = 0; wave <= kWaves; ++wave) {
      const double speed = wave * std::numbers::pi;
      const auto weight = static_cast<float>(
          wave == 0 ? to - from : (std::sin(speed * to) - std::sin(speed * from)) / speed);
      const std::span<float> term = terms[wave];
      for (size_t j = 0; j < dimensions; ++j) term[j] += weight * vector[j];
    }
  }
  std::vector<float> whole(terms[0].begin(), terms[0].end());
  NormalizeOrInvent(text, whole);
  // Random signs make the terms nearly orthogonal to one another, so they can share the dimensions.
  const auto scale = static_cast<float>(std::sqrt(total / kTokensOfEqualScale));
  Random signs(0);
  for (int wave = 1; wave <= kWaves; ++wave) {
    for (size_t j = 0; j < dimensions; ++j)
      whole[j] += (signs.Next() & 1 ? scale : -scale) * terms[wave][j];
  }
  TurnByNumbers(text, total, whole);
  NormalizeOrInvent(text, whole);
  return whole;
}

std::shared_ptr<const Embedder> MakeEmbedder(Encoder encoder, Workers* workers) {
  return std::make_shared<ModelEmbedder>(std::move(encoder), workers);
}

}  // namespace nearkin
