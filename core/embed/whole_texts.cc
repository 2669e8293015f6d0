#include "core/embed/whole_texts.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/hash.h"
#include "core/embed/own_direction.h"
#include "core/linear/matrix.h"

namespace nearkin {
namespace {

// The change along a text is taken as so many terms of a cosine series, which are slow enough not
// to mind a sentence that was split, merged or moved a little.
constexpr int kWaves = 4;
// In unrelated texts each term shrinks with the root of their length, so it is scaled back up by
// the root of the tokens over this. In a long text, the terms then weigh as much as the mean.
constexpr double kTokensOfEqualScale = 80;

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
  Normalize(whole);
  return whole;
}

std::shared_ptr<const Embedder> MakeEmbedder(Encoder encoder, Workers* workers) {
  return std::make_shared<ModelEmbedder>(std::move(encoder), workers);
}

}  // namespace nearkin
