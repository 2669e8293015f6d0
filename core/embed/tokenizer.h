// Turns text into a model's tokens, as its publisher's tokenizer.json says.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/text_steps.h"
#include "core/embed/vocabulary.h"

namespace nearkin {

// Immutable.
class Tokenizer {
 public:
  // Every token must be below `limit`.
  static absl::StatusOr<Tokenizer> Read(const std::string& path, size_t limit);

  // With the tokens that the model wants around a sentence. Nothing is cut off.
  Tokens Tokenize(std::string_view text) const;
  uint32_t unknown() const { return vocabulary_.unknown(); }
  // Of the file.
  uint64_t hash() const { return hash_; }

 private:
  // Text such as "<mask>", which is one token wherever it stands.
  struct Literal {
    std::string text;
    uint32_t token;
    bool takes_space_before;
    bool takes_space_after;
  };

  explicit Tokenizer(Vocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {}

  absl::Status ReadLiterals(JsonValue json, std::string_view path, size_t limit);
  absl::Status ReadFrame(JsonValue json, std::string_view path, size_t limit);
  // Appends the token of each literal, and gives `take` the text between them.
  static void SplitAt(std::span<const Literal> literals, std::string_view text, Tokens& tokens,
                      absl::FunctionRef<void(std::string_view)> take);
  std::string Rewrite(std::string_view text) const;
  void AppendWords(std::string_view text, Tokens& tokens) const;

  // In the order of their use.
  std::vector<Literal> raw_literals_;
  std::vector<RewriteStep> rewrites_;
  std::vector<Literal> rewritten_literals_;
  std::vector<SplitStep> splits_;
  Vocabulary vocabulary_;
  uint32_t opening_ = 0;
  uint32_t closing_ = 0;

  uint64_t hash_ = 0;
};

}  // namespace nearkin
