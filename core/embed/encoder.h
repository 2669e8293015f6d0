// Turns sentences and documents into vectors whose cosine tells how alike they are in meaning.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "core/embed/config.h"
#include "core/embed/text_meaning.h"

namespace nearkin {

// Immutable, and cheap to copy. A vector depends on the model and the text alone: it has the same
// bits in any batch, on any number of threads, and on any processor that has AVX2 or NEON.
class Encoder {
 public:
  using Tokens = std::vector<uint32_t>;

  // In tokens. Longer sentences are cut, even if the model could read them: they say several
  // things.
  static constexpr size_t kLongestSentence = 58;

  // `folder` is as Sentence Transformers saves a model. Any other kind of model is refused.
  static absl::StatusOr<Encoder> Load(const std::string& folder, Workers& workers);

  const ModelConfig& config() const;
  size_t dimensions() const { return config().width; }
  // Twelve hexadecimal digits. Vectors can be compared only if their models have the same ones.
  const std::string& fingerprint() const;
  // For people. It is the folder's, unless this is the default model.
  const std::string& name() const;

  // Finds and encodes the sentences of each text, and advances `observer` by their bytes. What the
  // model gives to any sentence is taken out, so that unrelated ones have a cosine near 0.
  absl::StatusOr<std::vector<TextMeaning>> Read(std::span<const std::string_view> texts,
                                                Workers& workers, Observer& observer) const;

  // These two do just what the model's publisher does. The tokens have the model's prefix and
  // frame, and are cut off at its window.
  Tokens Tokenize(std::string_view sentence) const;
  // Gives a vector of length 1 for each sentence, end to end. Work is done 64 tokens at a time, so
  // it pays to give many sentences at once.
  absl::StatusOr<std::vector<float>> Embed(std::span<const Tokens> sentences,
                                           Workers& workers) const;

 private:
  struct Model;

  explicit Encoder(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  std::shared_ptr<const Model> model_;
};

}  // namespace nearkin
