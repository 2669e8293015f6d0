#include "core/embed/encoder.h"

#include <absl/functional/function_ref.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "core/base/hash.h"
#include "core/embed/default_model.h"
#include "core/embed/everyday_sentences.h"
#include "core/embed/own_direction.h"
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
// Bounds the memory for a long text.
constexpr size_t kSentencesAtOnce = 1024;
// One thread's share of short texts: enough to leave few lanes empty.
constexpr size_t kGroupBytes = 32 << 10;
// How many tokens an unknown one counts as. It may stand for a whole word or more.
constexpr float kUnknownWeight = 3;

// How good a place `at` is to cut a sentence, from 0.
int MeritOfCut(std::string_view text, size_t at, UChar32 before) {
  const UChar32 after = FirstCodePoint(text, at);
  const bool space = u_isUWhiteSpace(after);
  if (space && !u_isUWhiteSpace(before)) {
    // As where a full stop was lost.
    const std::string_view rest = TrimSpaceBefore(text.substr(at));
    const bool wide = text.size() - at - rest.size() > 1 || after == '\n';
    if (wide && u_isupper(FirstCodePoint(rest))) return 5;
  }
  // East Asia's punctuation has no space after it.
  if (u_hasBinaryProperty(before, UCHAR_TERMINAL_PUNCTUATION) && (space || before >= 0x3001))
    return std::u32string_view(U",，、،").find(before) == std::u32string_view::npos ? 4 : 3;
  if (space) return 2;
  return (U_GET_GC_MASK(after) & U_GC_M_MASK) ? 0 : 1;
}

// Where best to cut a sentence in two: in its middle half, and of equal places the one nearest the
// middle. Gives 0 for one character.
size_t FindCut(std::string_view text) {
  const size_t middle = text.size() / 2;
  size_t best = 0;
  std::pair<int, ptrdiff_t> best_merit = {-1, 0};
  for (size_t at = Truncate(text, text.size() / 4).size(); at <= middle + middle / 2;) {
    const UChar32 before = NextCodePoint(text, at);
    if (at == text.size()) break;
    const std::pair merit = {MeritOfCut(text, at, before),
                             -std::abs(static_cast<ptrdiff_t>(at - middle))};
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

  // Turns the publisher's vector of a sentence into nearkin's. Sentences in a script that the model
  // lacks have the same tokens, so the unknown share of each is given a direction of its own.
  void Adjust(std::string_view sentence, const Tokens& tokens, std::span<float> vector) const {
    for (size_t i = 0; i < vector.size(); ++i) vector[i] -= centre[i];
    const auto unknown = static_cast<float>(std::ranges::count(tokens, tokenizer.unknown()));
    if (unknown > 0) {
      const float known = static_cast<float>(tokens.size() - frame_tokens) - unknown;
      Normalize(vector);
      for (float& value : vector) value *= known;
      AddOwnDirection(sentence, kUnknownWeight * unknown, vector);
    }
    NormalizeOrInvent(sentence, vector);
  }

  absl::Status ReadGroup(std::span<const std::string_view> texts, std::span<TextMeaning> meanings,
                         Workers& workers, Observer& observer) const {
    const size_t width = centre.size();
    std::vector<Tokens> waiting;
    std::vector<std::pair<size_t, Span>> places;
    uint64_t bytes = 0;  // Passed since the observer was last told.
    const auto encode_waiting = [&]() -> absl::Status {
      std::vector<float> vectors(waiting.size() * width);
      NK_RETURN_IF_ERROR(transformer.Embed(waiting, vectors, workers));
      for (size_t i = 0; i < waiting.size(); ++i) {
        const auto [text, span] = places[i];
        const std::span vector = std::span(vectors).subspan(i * width, width);
        Adjust(texts[text].substr(span.begin, span.size()), waiting[i], vector);
        meanings[text].Add({span, static_cast<uint32_t>(waiting[i].size() - frame_tokens)}, vector);
      }
      waiting.clear();
      places.clear();
      observer.Advance(std::exchange(bytes, 0));
      return absl::OkStatus();
    };
    SentenceSplitter splitter;
    std::vector<Span> sentences;
    absl::Status status;
    for (size_t i = 0; i < texts.size(); ++i) {
      size_t passed = 0;
      const auto take = [&](Span span, Tokens tokens) {
        if (!status.ok()) return;
        waiting.push_back(std::move(tokens));
        places.emplace_back(i, span);
        bytes += span.end - std::exchange(passed, span.end);
        if (waiting.size() == kSentencesAtOnce) status = encode_waiting();
      };
      splitter.Split(texts[i], sentences);
      for (const Span sentence : sentences) {
        TakeInParts(texts[i].substr(sentence.begin, sentence.size()), texts[i].data(), take);
        NK_RETURN_IF_ERROR(status);
      }
      bytes += texts[i].size() - passed;
    }
    return encode_waiting();
  }

  Tokenizer tokenizer;
  Transformer transformer;
  size_t frame_tokens = 0;    // Those of an empty sentence.
  std::vector<float> centre;  // The mean vector of everyday sentences.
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

  Encoder encoder(model);
  std::vector<Tokens> everyday;
  for (const std::string_view sentence : kEverydaySentences)
    everyday.push_back(encoder.Tokenize(sentence));
  NK_ASSIGN_OR_RETURN(const std::vector<float> vectors, encoder.Embed(everyday, workers));
  model->centre.resize(config.width);
  for (size_t i = 0; i < vectors.size(); ++i)
    model->centre[i % config.width] += vectors[i] / static_cast<float>(everyday.size());
  return encoder;
}

const ModelConfig& Encoder::config() const { return model_->transformer.config(); }

const std::string& Encoder::fingerprint() const { return model_->fingerprint; }

const std::string& Encoder::name() const { return model_->name; }

Tokens Encoder::Tokenize(std::string_view sentence) const {
  Tokens tokens = model_->TokenizeWhole(sentence);
  CutOff(tokens, config().window);
  return tokens;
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

absl::StatusOr<std::vector<TextMeaning>> Encoder::Read(std::span<const std::string_view> texts,
                                                       Workers& workers, Observer& observer) const {
  std::vector<size_t> starts = {0};
  for (size_t i = 0, bytes = 0; i < texts.size(); ++i) {
    bytes += texts[i].size();
    if (bytes < kGroupBytes && i + 1 < texts.size()) continue;
    starts.push_back(i + 1);
    bytes = 0;
  }
  std::vector<TextMeaning> meanings(texts.size(), TextMeaning(dimensions()));
  NK_RETURN_IF_ERROR(workers.ForEach(starts.size() - 1, [&](size_t group, int) {
    const size_t first = starts[group], count = starts[group + 1] - first;
    return model_->ReadGroup(texts.subspan(first, count), std::span(meanings).subspan(first, count),
                             workers, observer);
  }));
  return meanings;
}

}  // namespace nearkin
