// Turns sentences and documents into vectors whose cosine tells how alike they are in meaning.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/workers.h"
#include "core/embed/config.h"
#include "core/text/span.h"

namespace nearkin {

// Immutable, and cheap to copy. A vector depends on the model and the text alone: it has the same
// bits in any batch, on any number of threads, and on any processor that has AVX2 or NEON.
class Encoder {
 public:
  using Tokens = std::vector<uint32_t>;

  // Longer sentences are cut, even if the model could read them: they say several things.
  static constexpr size_t kLongestSentence = 128;

  // `folder` is as Sentence Transformers saves a model. Any other kind of model is refused.
  static absl::StatusOr<Encoder> Load(const std::string& folder, Workers& workers);

  const ModelConfig& config() const;
  size_t dimensions() const { return config().width; }
  // Twelve hexadecimal digits. Vectors can be compared only if their models have the same ones.
  const std::string& fingerprint() const;
  // For people. It is the folder's, unless this is the default model.
  const std::string& name() const;

  // As the model's publisher does it: with the model's prefix and frame, and cut off at its window.
  Tokens Tokenize(std::string_view sentence) const;
  // Gives each sentence's bytes and tokens, in order. One of more than kLongestSentence tokens, or
  // than the window, comes in parts.
  void ForEachSentence(std::string_view text, absl::FunctionRef<void(Span, Tokens)> take) const;

  // Gives a vector of length 1 for each sentence, end to end. Work is done 64 tokens at a time, so
  // it pays to give many sentences at once.
  absl::StatusOr<std::vector<float>> Embed(std::span<const Tokens> sentences,
                                           Workers& workers) const;
  // The same for whole texts: the mean of all their sentences' vectors, weighted by their tokens.
  // It is all zeros for a text in which the model can read nothing.
  absl::StatusOr<std::vector<float>> EmbedDocuments(std::span<const std::string_view> texts,
                                                    Workers& workers) const;

 private:
  struct Model;

  explicit Encoder(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  std::shared_ptr<const Model> model_;
};

}  // namespace nearkin
