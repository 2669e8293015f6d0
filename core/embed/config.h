// What the small files of a Sentence Transformers folder say of its model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/status.h"

namespace nearkin {

struct ModelConfig {
  enum class Pooling { kMean, kFirstToken };

  // Fails for any kind of model that Transformer cannot run.
  static absl::StatusOr<ModelConfig> Read(const std::string& folder);

  size_t head_width() const { return width / heads; }

  size_t layers = 0;
  size_t heads = 0;
  size_t width = 0;        // Values for each token, and in a sentence's vector.
  size_t inner_width = 0;  // Between the two products that end a layer.
  size_t words = 0;        // Rows of the table of tokens.
  size_t token_types = 0;
  size_t positions = 0;
  // RoBERTa counts positions from the one after this, and gives this one to padding.
  std::optional<uint32_t> padding_token;
  size_t window = 0;  // The most tokens in a sentence, those around it included.
  float epsilon = 0;  // Added to each variance.
  Pooling pooling = Pooling::kMean;
  std::string prefix;  // Goes before each sentence.
  bool lower_case = false;
};

}  // namespace nearkin
