#include "core/embed/config.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "core/embed/json_file.h"

namespace nearkin {
namespace {

// Attention costs the square of the length, and no sentence is longer.
constexpr size_t kWidestWindow = 512;
constexpr size_t kNarrowestWindow = 8;

absl::Status ReadShape(const std::string& path, ModelConfig& config) {
  NK_ASSIGN_OR_RETURN(const JsonFile file, JsonFile::Read(path));
  const JsonValue json = file.root();
  const std::string_view type = json["model_type"].Text();
  if (type != "bert" && type != "xlm-roberta" && type != "camembert")
    return UnsupportedModel(path, fmt::format("the model_type \"{}\"", type));
  for (const auto& [name, usual] :
       {std::pair("hidden_act", "gelu"), std::pair("position_embedding_type", "absolute")}) {
    if (json[name] && json[name].Text() != usual)
      return UnsupportedModel(path, fmt::format("the {} \"{}\"", name, json[name].Text()));
  }
  if (json["is_decoder"].Flag()) return UnsupportedModel(path, "a decoder");
  if (json["auto_map"]) return UnsupportedModel(path, "code of its own");

  const std::tuple<const char*, size_t*, size_t> sizes[] = {
      {"num_hidden_layers", &config.layers, 256},
      {"num_attention_heads", &config.heads, 256},
      {"hidden_size", &config.width, 1 << 13},
      {"intermediate_size", &config.inner_width, 1 << 15},
      {"vocab_size", &config.words, 1 << 24},
      {"type_vocab_size", &config.token_types, 256},
      {"max_position_embeddings", &config.positions, 1 << 20}};
  for (const auto& [name, size, most] : sizes) {
    *size = json[name].Count().value_or(0);
    if (*size == 0 || *size > most)
      return DamagedModel(path, fmt::format("{} is not a number from 1 to {}", name, most));
  }
  if (config.width % config.heads != 0)
    return DamagedModel(path, "hidden_size is no multiple of num_attention_heads");
  config.epsilon = static_cast<float>(json["layer_norm_eps"].Number().value_or(1e-12));
  config.window = config.positions;
  if (type != "bert") {
    config.padding_token = std::min(json["pad_token_id"].Count().value_or(1), config.window - 1);
    config.window -= *config.padding_token + 1;
  }
  return absl::OkStatus();
}

// Gives the folder of the pooling step. Scaling to length 1 is the only other step allowed.
absl::StatusOr<std::string> FindPooling(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const JsonFile file, JsonFile::ReadIfPresent(path));
  std::string folder = "1_Pooling";
  for (const JsonValue module : file.root().Items()) {
    const std::string_view type = module["type"].Text();
    if (type.ends_with(".Pooling")) {
      folder = module["path"].Text();
    } else if (!type.ends_with(".Transformer") && !type.ends_with(".Normalize")) {
      return UnsupportedModel(path, fmt::format("the step \"{}\"", type));
    }
  }
  return folder;
}

absl::Status ReadPooling(const std::string& path, ModelConfig& config) {
  NK_ASSIGN_OR_RETURN(const JsonFile file, JsonFile::Read(path));
  const JsonValue json = file.root();
  constexpr std::string_view kSwitch = "pooling_mode_";
  std::string mode(json["pooling_mode"].Text());
  json.ForEachMember([&](std::string_view key, JsonValue value) {
    if (key.starts_with(kSwitch) && value.Flag())
      mode.append(mode.empty() ? "" : " and ").append(key.substr(kSwitch.size()));
  });
  if (mode == "cls" || mode == "cls_token") {
    config.pooling = ModelConfig::Pooling::kFirstToken;
  } else if (mode != "mean" && mode != "mean_tokens") {
    return UnsupportedModel(path, fmt::format("the pooling \"{}\"", mode));
  }
  if (!config.prefix.empty() && !json["include_prompt"].Flag(true))
    return UnsupportedModel(path, "a prompt that pooling leaves out");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ModelConfig> ModelConfig::Read(const std::string& folder) {
  const auto in = [&](std::string_view name) {
    return (std::filesystem::path(folder) / name).string();
  };
  ModelConfig config;
  NK_RETURN_IF_ERROR(ReadShape(in("config.json"), config));

  NK_ASSIGN_OR_RETURN(const JsonFile text,
                      JsonFile::ReadIfPresent(in("sentence_bert_config.json")));
  config.lower_case = text.root()["do_lower_case"].Flag();
  config.window = std::min<size_t>(
      {config.window, kWidestWindow, text.root()["max_seq_length"].Count().value_or(SIZE_MAX)});
  if (config.window < kNarrowestWindow)
    return UnsupportedModel(folder, fmt::format("a window of {} tokens", config.window));

  NK_ASSIGN_OR_RETURN(const JsonFile usage,
                      JsonFile::ReadIfPresent(in("config_sentence_transformers.json")));
  config.prefix = usage.root()["prompts"][usage.root()["default_prompt_name"].Text()].Text();

  NK_ASSIGN_OR_RETURN(const std::string pooling, FindPooling(in("modules.json")));
  NK_RETURN_IF_ERROR(ReadPooling(in(pooling + "/config.json"), config));
  return config;
}

}  // namespace nearkin
