// Spells a word in a model's tokens.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/json_file.h"

namespace nearkin {

// Each is a row of the model's table.
using Tokens = std::vector<uint32_t>;

// Immutable.
class Vocabulary {
 public:
  // From the "model" of a tokenizer.json. Every token must be below `limit`.
  static absl::StatusOr<Vocabulary> Read(JsonValue json, std::string_view path, size_t limit);

  Vocabulary(Vocabulary&&) = default;
  Vocabulary& operator=(Vocabulary&&) = default;

  void AppendTokens(std::string_view word, Tokens& tokens) const;
  // Stands for whatever has no other spelling.
  uint32_t unknown() const { return unknown_; }

 private:
  Vocabulary() = default;

  // WordPiece takes the longest piece that fits, again and again.
  void AppendLongestPieces(std::string_view word, Tokens& tokens) const;
  // Unigram takes the pieces whose scores have the highest sum.
  void AppendLikeliestPieces(std::string_view word, Tokens& tokens) const;

  std::vector<char> spellings_;
  absl::flat_hash_map<std::string_view, uint32_t> pieces_;  // Its keys are in spellings_.
  size_t longest_piece_ = 0;                                // In bytes.
  uint32_t unknown_ = 0;
  // WordPiece's.
  std::string continuation_;  // Marks a piece that does not begin its word.
  size_t longest_word_ = 0;   // In code points.
  // Unigram's.
  std::vector<double> scores_;
  double unknown_score_ = 0;
};

}  // namespace nearkin
