#include "core/embed/encoder.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "core/base/hash.h"
#include "core/embed/default_model.h"
#include "core/embed/tokenizer.h"
#include "core/embed/transformer.h"
#include "core/linear/matrix.h"
#include "core/text/code_points.h"
#include "core/text/sentences.h"
#include "core/text/utf8.h"

namespace nearkin {
namespace {

// Part of each fingerprint. Raise it with any change here that moves vectors by more than rounding.
constexpr int kMethod = 1;
// Text with more bytes than this for each token allowed is cut without being tokenized first.
constexpr size_t kMostBytesInToken = 16;
// Bounds the memory of EmbedDocuments.
constexpr size_t kSentencesAtOnce = 2048;

// Where best to cut a sentence in two: in its middle half, after punctuation or else at a space,
// and then as near the middle as can be. Gives 0 for one character.
size_t FindCut(std::string_view text) {
  const size_t middle = text.size() / 2;
  size_t best = 0;
  std::pair<int, ptrdiff_t> best_merit = {-1, 0};
  for (size_t at = Truncate(text, text.size() / 4).size(); at <= middle + middle / 2;) {
    const UChar32 before = NextCodePoint(text, at), after = FirstCodePoint(text, at);
    if (at == text.size()) break;
    const bool space = u_isUWhiteSpace(after);
    // East Asia's punctuation has no space after it.
    const bool pause =
        u_hasBinaryProperty(before, UCHAR_TERMINAL_PUNCTUATION) && (space || before >= 0x3001);
    const int kind = pause ? 3 : space ? 2 : (U_GET_GC_MASK(after) & U_GC_M_MASK) ? 0 : 1;
    const std::pair merit = {kind, -std::abs(static_cast<ptrdiff_t>(at - middle))};
    if (merit > best_merit) std::tie(best, best_merit) = std::pair(at, merit);
  }
  return best;
}

void CutOff(Tokens& tokens, size_t most) {
  if (tokens.size() <= most) return;
  tokens[most - 1] = tokens.back();
  tokens.resize(most);
}

}  // namespace

struct Encoder::Model {
  Tokens TokenizeWhole(std::string_view sentence) const {
    const ModelConfig& config = transformer.config();
    const std::string text = config.prefix + std::string(sentence);
    if (!config.lower_case) return tokenizer.Tokenize(TrimSpace(text));
    std::string lowered;
    icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()).toUTF8String(lowered);
    return tokenizer.Tokenize(TrimSpace(lowered));
  }

  void TakeInParts(std::string_view sentence, const char* origin,
                   absl::FunctionRef<void(Span, Tokens)> take) const {
    const size_t most = std::min(kLongestSentence, transformer.config().window);
    if (sentence.empty()) return;
    const bool huge = sentence.size() > most * kMostBytesInToken;
    Tokens tokens = huge ? Tokens() : TokenizeWhole(sentence);
    if (const size_t cut = huge || tokens.size() > most ? FindCut(sentence) : 0; cut > 0) {
      TakeInParts(TrimSpace(sentence.substr(0, cut)), origin, take);
      TakeInParts(TrimSpace(sentence.substr(cut)), origin, take);
    } else if (tokens.size() > frame_tokens) {
      CutOff(tokens, most);
      const auto begin = static_cast<uint32_t>(sentence.data() - origin);
      take({begin, static_cast<uint32_t>(begin + sentence.size())}, std::move(tokens));
    }
  }

  Tokenizer tokenizer;
  Transformer transformer;
  size_t frame_tokens = 0;  // Those of an empty sentence.
  std::string fingerprint;
  std::string name;
};

absl::StatusOr<Encoder> Encoder::Load(const std::string& folder, Workers& workers) {
  const auto in = [&](const char* name) { return (std::filesystem::path(folder) / name).string(); };
  for (const char* name : {"config.json", "model.safetensors", "tokenizer.json"}) {
    std::error_code error;
    if (!std::filesystem::exists(in(name), error) && !error) {
      return BadInput("{}: it has no {}. Name a folder as Sentence Transformers saves a model.",
                      folder, name);
    }
  }
  NK_ASSIGN_OR_RETURN(const ModelConfig config, ModelConfig::Read(folder));
  absl::StatusOr<Tokenizer> tokenizer;
  absl::StatusOr<Transformer> transformer;
  NK_RETURN_IF_ERROR(workers.ForEach(2, [&](size_t part, int) {
    if (part == 0)
      return (tokenizer = Tokenizer::Read(in("tokenizer.json"), config.words)).status();
    return (transformer = Transformer::Read(in("model.safetensors"), config, workers)).status();
  }));
  const auto model = std::make_shared<Model>(Model{*std::move(tokenizer), *std::move(transformer)});
  model->frame_tokens = model->TokenizeWhole("").size();
  if (model->frame_tokens > std::min(kLongestSentence, config.window) / 2)
    return UnsupportedModel(folder, "a prompt that fills most of its window");
  const std::string identity = fmt::format(
      "{} {} {} {} {} {} {} {} {}", kMethod, model->tokenizer.hash(), model->transformer.hash(),
      config.heads, config.padding_token.value_or(0), config.window,
      static_cast<int>(config.pooling), config.lower_case, config.prefix);
  model->fingerprint = fmt::format("{:012x}", HashBytes(identity) >> 16);
  std::error_code ignored;
  model->name = model->fingerprint == DefaultModel::kFingerprint
                    ? std::string(DefaultModel::kName)
                    : std::filesystem::canonical(folder, ignored).filename().string();
  return Encoder(model);
}

const ModelConfig& Encoder::config() const { return model_->transformer.config(); }

const std::string& Encoder::fingerprint() const { return model_->fingerprint; }

const std::string& Encoder::name() const { return model_->name; }

Tokens Encoder::Tokenize(std::string_view sentence) const {
  Tokens tokens = model_->TokenizeWhole(sentence);
  CutOff(tokens, config().window);
  return tokens;
}

void Encoder::ForEachSentence(std::string_view text,
                              absl::FunctionRef<void(Span, Tokens)> take) const {
  std::vector<Span> sentences;
  SentenceSplitter().Split(text, sentences);
  for (const Span sentence : sentences)
    model_->TakeInParts(text.substr(sentence.begin, sentence.size()), text.data(), take);
}

absl::StatusOr<std::vector<float>> Encoder::Embed(std::span<const Tokens> sentences,
                                                  Workers& workers) const {
  for (const Tokens& tokens : sentences) {
    if (tokens.empty() || tokens.size() > config().window ||
        std::ranges::max(tokens) >= config().words)
      return BadRequest("These tokens are not from this model's tokenizer.");
  }
  std::vector<float> vectors(sentences.size() * dimensions());
  NK_RETURN_IF_ERROR(model_->transformer.Embed(sentences, vectors, workers));
  return vectors;
}

absl::StatusOr<std::vector<float>> Encoder::EmbedDocuments(std::span<const std::string_view> texts,
                                                           Workers& workers) const {
  const size_t width = dimensions();
  std::vector<float> sums(texts.size() * width);
  std::vector<Tokens> sentences;
  std::vector<size_t> owners;
  absl::Status status;
  const auto add_sentences = [&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const std::vector<float> vectors, Embed(sentences, workers));
    for (size_t i = 0; i < sentences.size(); ++i) {
      const auto weight = static_cast<float>(sentences[i].size() - model_->frame_tokens);
      for (size_t j = 0; j < width; ++j)
        sums[owners[i] * width + j] += weight * vectors[i * width + j];
    }
    sentences.clear();
    owners.clear();
    return absl::OkStatus();
  };
  for (size_t i = 0; i < texts.size(); ++i) {
    ForEachSentence(texts[i], [&](Span, Tokens tokens) {
      if (!status.ok()) return;
      sentences.push_back(std::move(tokens));
      owners.push_back(i);
      if (sentences.size() == kSentencesAtOnce) status = add_sentences();
    });
    NK_RETURN_IF_ERROR(status);
  }
  NK_RETURN_IF_ERROR(add_sentences());
  for (size_t i = 0; i < texts.size(); ++i) Normalize(std::span(sums).subspan(i * width, width));
  return sums;
}

}  // namespace nearkin
