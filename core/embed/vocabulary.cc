#include "core/embed/vocabulary.h"

#include <algorithm>
#include <limits>

#include "core/text/code_points.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// SentencePiece scores an unknown character this far below the rarest piece.
constexpr double kUnknownPenalty = 10;

}  // namespace

absl::StatusOr<Vocabulary> Vocabulary::Read(JsonValue json, std::string_view path, size_t limit) {
  Vocabulary vocabulary;
  std::vector<std::pair<std::string_view, uint64_t>> pieces;
  uint64_t unknown = limit;
  // The first files did not name their type.
  const std::string_view type = json["type"].Text();
  if (type == "WordPiece" || (type.empty() && json["max_input_chars_per_word"])) {
    json["vocab"].ForEachMember([&](std::string_view piece, JsonValue token) {
      pieces.emplace_back(piece, token.Count().value_or(limit));
    });
    unknown = json["vocab"][json["unk_token"].Text()].Count().value_or(limit);
    vocabulary.continuation_ = json["continuing_subword_prefix"].Text();
    vocabulary.longest_word_ = json["max_input_chars_per_word"].Count().value_or(100);
  } else if (type == "Unigram" || (type.empty() && json["unk_id"])) {
    if (json["byte_fallback"].Flag()) return UnsupportedModel(path, "tokens for single bytes");
    double lowest = 0;
    for (const JsonValue entry : json["vocab"].Items()) {
      pieces.emplace_back(entry[0].Text(), pieces.size());
      lowest = std::min(lowest, vocabulary.scores_.emplace_back(entry[1].Number().value_or(0)));
    }
    unknown = json["unk_id"].Count().value_or(limit);
    vocabulary.unknown_score_ = lowest - kUnknownPenalty;
  } else {
    return UnsupportedModel(path, fmt::format("the tokenizer \"{}\"", type));
  }
  if (unknown >= limit || pieces.empty())
    return DamagedModel(path, "it has no token for what is unknown");
  vocabulary.unknown_ = unknown;

  for (const auto& [piece, token] : pieces) {
    if (token >= limit) return DamagedModel(path, "it has more tokens than config.json gives");
    vocabulary.spellings_.insert(vocabulary.spellings_.end(), piece.begin(), piece.end());
    vocabulary.longest_piece_ = std::max(vocabulary.longest_piece_, piece.size());
  }
  vocabulary.pieces_.reserve(pieces.size());
  const char* spelling = vocabulary.spellings_.data();
  for (const auto& [piece, token] : pieces) {
    vocabulary.pieces_[std::string_view(spelling, piece.size())] = token;
    spelling += piece.size();
  }
  return vocabulary;
}

void Vocabulary::AppendTokens(std::string_view word, Tokens& tokens) const {
  scores_.empty() ? AppendLongestPieces(word, tokens) : AppendLikeliestPieces(word, tokens);
}

void Vocabulary::AppendLongestPieces(std::string_view word, Tokens& tokens) const {
  const size_t first = tokens.size();
  const bool too_long = CountCodePoints(word) > longest_word_;
  for (std::string_view mark; !word.empty(); mark = continuation_) {
    std::string piece = std::string(mark).append(word.substr(0, too_long ? 0 : longest_piece_));
    while (piece.size() > mark.size() && !pieces_.contains(piece)) piece.pop_back();
    if (piece.size() == mark.size()) {
      tokens.resize(first);
      return tokens.push_back(unknown_);
    }
    tokens.push_back(pieces_.at(piece));
    word.remove_prefix(piece.size() - mark.size());
  }
}

void Vocabulary::AppendLikeliestPieces(std::string_view word, Tokens& tokens) const {
  // The best spelling of the word's first so many bytes, by its last piece.
  struct Spelling {
    double score = -std::numeric_limits<double>::infinity();
    uint32_t begin = 0;
    uint32_t token = 0;
  };
  std::vector<Spelling> best(word.size() + 1);
  best[0].score = 0;
  for (size_t begin = 0, next = 0; begin < word.size(); begin = next) {
    const auto offer = [&](size_t end, uint32_t token, double score) {
      score += best[begin].score;
      if (score > best[end].score) best[end] = {score, static_cast<uint32_t>(begin), token};
    };
    NextCodePoint(word, next);
    for (size_t end = next;; NextCodePoint(word, end)) {
      if (const auto piece = pieces_.find(word.substr(begin, end - begin));
          piece != pieces_.end()) {
        offer(end, piece->second, scores_[piece->second]);
      } else if (end == next) {
        offer(end, unknown_, unknown_score_);
      }
      if (end == word.size() || end - begin >= longest_piece_) break;
    }
  }
  const size_t first = tokens.size();
  for (size_t end = word.size(); end > 0; end = best[end].begin) {
    // A run of unknown characters is one token.
    if (best[end].token != unknown_ || tokens.size() == first || tokens.back() != unknown_)
      tokens.push_back(best[end].token);
  }
  std::reverse(tokens.begin() + static_cast<ptrdiff_t>(first), tokens.end());
}

}  // namespace nearkin
