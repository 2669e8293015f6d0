#include "core/embed/tokenizer.h"

#include <algorithm>

#include "core/text/code_points.h"

namespace nearkin {

absl::StatusOr<Tokenizer> Tokenizer::Read(const std::string& path, size_t limit) {
  NK_ASSIGN_OR_RETURN(const JsonFile file, JsonFile::Read(path));
  const JsonValue json = file.root();
  NK_ASSIGN_OR_RETURN(Vocabulary vocabulary, Vocabulary::Read(json["model"], path, limit));
  Tokenizer tokenizer(std::move(vocabulary));
  NK_RETURN_IF_ERROR(ReadRewriteSteps(json["normalizer"], path, tokenizer.rewrites_));
  NK_RETURN_IF_ERROR(ReadSplitSteps(json["pre_tokenizer"], path, tokenizer.splits_));
  NK_RETURN_IF_ERROR(tokenizer.ReadLiterals(json["added_tokens"], path, limit));
  NK_RETURN_IF_ERROR(tokenizer.ReadFrame(json["post_processor"], path, limit));
  tokenizer.hash_ = file.hash();
  return tokenizer;
}

absl::Status Tokenizer::ReadLiterals(JsonValue json, std::string_view path, size_t limit) {
  for (const JsonValue entry : json.Items()) {
    if (entry["single_word"].Flag()) return UnsupportedModel(path, "a single_word token");
    const uint64_t token = entry["id"].Count().value_or(limit);
    if (token >= limit) return DamagedModel(path, "it adds a token that the model lacks");
    const bool rewritten = entry["normalized"].Flag();
    const std::string_view text = entry["content"].Text();
    Literal literal = {rewritten ? Rewrite(text) : std::string(text), static_cast<uint32_t>(token),
                       entry["lstrip"].Flag(), entry["rstrip"].Flag()};
    if (literal.text.empty()) continue;
    // The longest come first, so that they win.
    std::vector<Literal>& literals = rewritten ? rewritten_literals_ : raw_literals_;
    const auto shorter = [&](const Literal& other) {
      return other.text.size() < literal.text.size();
    };
    const auto place = std::ranges::find_if(literals, shorter);
    literals.insert(place, std::move(literal));
  }
  return absl::OkStatus();
}

absl::Status Tokenizer::ReadFrame(JsonValue json, std::string_view path, size_t limit) {
  JsonValue opening = json["cls"][1], closing = json["sep"][1];
  if (const JsonValue parts = json["single"]; parts[1]["Sequence"] && !parts[3]) {
    const auto token = [&](JsonValue part) {
      return json["special_tokens"][part["SpecialToken"]["id"].Text()]["ids"][0];
    };
    opening = token(parts[0]);
    closing = token(parts[2]);
  }
  if (opening.Count().value_or(limit) >= limit || closing.Count().value_or(limit) >= limit)
    return UnsupportedModel(path, "other than one token before a sentence and one after it");
  opening_ = *opening.Count();
  closing_ = *closing.Count();
  return absl::OkStatus();
}

void Tokenizer::SplitAt(std::span<const Literal> literals, std::string_view text, Tokens& tokens,
                        absl::FunctionRef<void(std::string_view)> take) {
  for (size_t at = 0; at < text.size();) {
    const auto literal = std::ranges::find_if(literals, [&](const Literal& candidate) {
      return text[at] == candidate.text[0] && text.substr(at).starts_with(candidate.text);
    });
    if (literal == literals.end()) {
      ++at;
      continue;
    }
    take(literal->takes_space_before ? TrimSpaceAfter(text.substr(0, at)) : text.substr(0, at));
    tokens.push_back(literal->token);
    text.remove_prefix(at + literal->text.size());
    if (literal->takes_space_after) text = TrimSpaceBefore(text);
    at = 0;
  }
  take(text);
}

std::string Tokenizer::Rewrite(std::string_view text) const {
  std::string rewritten(text);
  for (const RewriteStep& step : rewrites_) rewritten = step(rewritten);
  return rewritten;
}

void Tokenizer::AppendWords(std::string_view text, Tokens& tokens) const {
  std::vector<std::string> words = {std::string(text)}, parts;
  for (const SplitStep& step : splits_) {
    parts.clear();
    for (const std::string& word : words) step(word, parts);
    words.swap(parts);
  }
  for (const std::string& word : words) vocabulary_.AppendTokens(word, tokens);
}

Tokens Tokenizer::Tokenize(std::string_view text) const {
  Tokens tokens = {opening_};
  SplitAt(raw_literals_, text, tokens, [&](std::string_view raw) {
    SplitAt(rewritten_literals_, Rewrite(raw), tokens,
            [&](std::string_view rewritten) { AppendWords(rewritten, tokens); });
  });
  tokens.push_back(closing_);
  return tokens;
}

}  // namespace nearkin
