// A BERT encoder's weights, and the way from tokens through them to a sentence's vector.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/workers.h"
#include "core/embed/layer.h"
#include "core/embed/tensors.h"
#include "core/embed/vocabulary.h"

namespace nearkin {

// Immutable. The layers are held in bytes; the table of tokens stays in the file.
class Transformer {
 public:
  static absl::StatusOr<Transformer> Read(const std::string& path, const ModelConfig& config,
                                          Workers& workers);

  // Writes a vector of length 1 for each sentence, end to end. No sentence is empty or longer than
  // the window. Equal sentences are worked out once.
  absl::Status Embed(std::span<const Tokens> sentences, std::span<float> vectors,
                     Workers& workers) const;

  const ModelConfig& config() const { return config_; }
  // Of every weight but those of the table of tokens, of which it takes a sample.
  uint64_t hash() const { return hash_; }

 private:
  void Fill(std::span<const Tokens> sentences, std::span<const size_t> chosen, Batch& batch) const;
  absl::Status Pool(Batch& batch, Span sentence, std::span<float> vector) const;

  ModelConfig config_;
  TensorFile file_;
  Tensor words_;
  Tensor positions_;
  std::vector<float> token_type_;
  LayerNorm first_norm_;
  std::vector<Layer> layers_;
  uint64_t hash_ = 0;
};

}  // namespace nearkin
