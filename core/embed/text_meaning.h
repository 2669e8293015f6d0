// What the sentences of a text mean, in a form small enough to keep. Encoded, it is:
//
//   meaning   varint sentences, and each sentence
//   sentence  varint bytes since the one before, varint bytes, varint tokens, and a signed byte for
//             each dimension
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace nearkin {

class TextMeaning {
 public:
  struct Sentence {
    Span span;        // In bytes.
    uint32_t tokens;  // Without those that the model puts around every sentence.
  };

  TextMeaning() = default;
  explicit TextMeaning(size_t dimensions) : dimensions_(dimensions) {}

  // Nothing unless the bytes are the meaning of a text of that size, in so many dimensions.
  static std::optional<TextMeaning> Decode(std::string_view bytes, size_t dimensions,
                                           size_t text_bytes);
  std::string Encode() const;

  // Sentences come in order, and do not overlap. `vector` is not all zero, and is rounded to bytes.
  void Add(Sentence sentence, std::span<const float> vector);

  size_t dimensions() const { return dimensions_; }
  size_t size() const { return sentences_.size(); }
  bool empty() const { return sentences_.empty(); }
  const Sentence& operator[](size_t i) const { return sentences_[i]; }
  std::span<const Sentence> sentences() const { return sentences_; }
  // Of length 1.
  std::vector<float> Vector(size_t i) const;

  // Of this text's sentence `i` and the other's `j`. Sums are exact, so every processor gives the
  // same bits.
  float Cosine(size_t i, const TextMeaning& other, size_t j) const;
  // Those of a range of its sentences with all of the other's, row by row, several times as fast.
  // Reuses the memory of `out`.
  void Cosines(Span rows, const TextMeaning& other, std::vector<float>& out) const;

 private:
  size_t stride() const;
  // False if they are all zero.
  bool AddBytes(Sentence sentence, std::span<const int8_t> values);

  size_t dimensions_ = 0;
  std::vector<Sentence> sentences_;
  std::vector<int8_t> values_;  // A row for each sentence, padded with zeros.
  std::vector<float> scales_;   // 1 over each row's length.
};

}  // namespace nearkin
