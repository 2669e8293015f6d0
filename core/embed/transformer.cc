#include "core/embed/transformer.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/linear/matrix.h"

namespace nearkin {
namespace {

// More tokens than this no longer fit the second cache.
constexpr size_t kBatchTokens = 4 * kTileLanes;
constexpr size_t kSampledWords = 64;
constexpr std::string_view kNoNumbers = "some of its weights are not numbers";

// Reads the tensors whose names start alike, and hashes them.
class WeightReader {
 public:
  WeightReader(const TensorFile& file, std::string prefix)
      : file_(file), prefix_(std::move(prefix)) {}

  uint64_t hash() const { return hash_; }

  absl::StatusOr<Tensor> Read(const std::string& name, size_t rows, size_t columns) {
    NK_ASSIGN_OR_RETURN(const Tensor tensor, file_.Find(prefix_ + name, rows, columns));
    hash_ = HashBytes(tensor.bytes, hash_);
    return tensor;
  }

  absl::StatusOr<LayerNorm> ReadNorm(const std::string& name, size_t width) {
    const bool old_names = file_.Has(prefix_ + name + ".gamma");
    NK_ASSIGN_OR_RETURN(const Tensor scales,
                        Read(name + (old_names ? ".gamma" : ".weight"), 1, width));
    NK_ASSIGN_OR_RETURN(const Tensor biases,
                        Read(name + (old_names ? ".beta" : ".bias"), 1, width));
    return LayerNorm{scales.Row(), biases.Row()};
  }

  // Takes `run` rows of each named matrix in turn, and pads each run to `padded_run` rows.
  absl::StatusOr<Linear> ReadLinear(const std::vector<std::string>& names, size_t rows,
                                    size_t columns, size_t run, size_t padded_run) {
    std::vector<std::pair<Tensor, std::vector<float>>> parts;
    for (const std::string& name : names) {
      NK_ASSIGN_OR_RETURN(const Tensor weights, Read(name + ".weight", rows, columns));
      NK_ASSIGN_OR_RETURN(const Tensor biases, Read(name + ".bias", 1, rows));
      parts.emplace_back(weights, biases.Row());
    }
    const size_t height = rows / run * parts.size() * padded_run;
    Linear linear = MakeLinear(height, columns, [&](size_t row, float* out) {
      const size_t turn = row / padded_run, within = row % padded_run;
      if (within >= run) return 0.0F;
      const auto& [weights, biases] = parts[turn % parts.size()];
      const size_t source = turn / parts.size() * run + within;
      weights.ReadRow(source, out);
      return biases[source];
    });
    const auto is_number = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(linear.scales, is_number) ||
        !std::ranges::all_of(linear.biases, is_number))
      return DamagedModel(file_.path(), kNoNumbers);
    return linear;
  }

  absl::StatusOr<Linear> ReadLinear(const std::string& name, size_t rows, size_t columns) {
    return ReadLinear({name}, rows, columns, rows, rows);
  }

 private:
  const TensorFile& file_;
  std::string prefix_;
  uint64_t hash_ = 0;
};

absl::Status ReadLayer(WeightReader& reader, const ModelConfig& config, Layer& layer) {
  const size_t width = config.width, inner = config.inner_width, head = config.head_width();
  NK_ASSIGN_OR_RETURN(
      layer.heads,
      reader.ReadLinear({"attention.self.query", "attention.self.key", "attention.self.value"},
                        width, width, head, RoundUp(head, kAttentionStep)));
  NK_ASSIGN_OR_RETURN(layer.merge, reader.ReadLinear("attention.output.dense", width, width));
  NK_ASSIGN_OR_RETURN(layer.merge_norm, reader.ReadNorm("attention.output.LayerNorm", width));
  NK_ASSIGN_OR_RETURN(layer.expand, reader.ReadLinear("intermediate.dense", inner, width));
  NK_ASSIGN_OR_RETURN(layer.contract, reader.ReadLinear("output.dense", width, inner));
  NK_ASSIGN_OR_RETURN(layer.contract_norm, reader.ReadNorm("output.LayerNorm", width));
  return absl::OkStatus();
}

// Fills each batch with the longest sentences that still fit, which leaves hardly a lane empty.
// `by_length` lists the sentences of each length.
std::vector<std::vector<size_t>> PackBatches(std::vector<std::vector<size_t>> by_length,
                                             size_t capacity) {
  std::vector<std::vector<size_t>> batches;
  while (true) {
    std::vector<size_t> batch;
    size_t room = capacity;
    for (size_t length = by_length.size(); length-- > 0;) {
      for (auto& left = by_length[length]; !left.empty() && length <= room; room -= length) {
        batch.push_back(left.back());
        left.pop_back();
      }
    }
    if (batch.empty()) return batches;
    batches.push_back(std::move(batch));
  }
}

}  // namespace

absl::StatusOr<Transformer> Transformer::Read(const std::string& path, const ModelConfig& config,
                                              Workers& workers) {
  Transformer model;
  model.config_ = config;
  NK_ASSIGN_OR_RETURN(model.file_, TensorFile::Open(path));
  const TensorFile& file = model.file_;
  // A model that was saved with a head has its own name before each of its tensors'.
  const std::string table = "embeddings.word_embeddings.weight";
  std::string root;
  for (const char* name : {"bert.", "roberta."}) root = file.Has(name + table) ? name : root;

  NK_ASSIGN_OR_RETURN(model.words_, file.Find(root + table, config.words, config.width));
  WeightReader first(file, root + "embeddings.");
  NK_ASSIGN_OR_RETURN(model.positions_,
                      first.Read("position_embeddings.weight", config.positions, config.width));
  NK_ASSIGN_OR_RETURN(const Tensor types,
                      first.Read("token_type_embeddings.weight", config.token_types, config.width));
  model.token_type_ = types.Row();
  NK_ASSIGN_OR_RETURN(model.first_norm_, first.ReadNorm("LayerNorm", config.width));

  model.layers_.resize(config.layers);
  std::vector<uint64_t> hashes(config.layers);
  NK_RETURN_IF_ERROR(workers.ForEach(config.layers, [&](size_t i, int) {
    WeightReader reader(file, fmt::format("{}encoder.layer.{}.", root, i));
    const absl::Status status = ReadLayer(reader, config, model.layers_[i]);
    hashes[i] = reader.hash();
    return status;
  }));
  for (size_t i = 0; i < kSampledWords; ++i)
    hashes.push_back(HashBytes(model.words_.RowBytes(i * config.words / kSampledWords)));
  model.hash_ = HashBytes(AsBytes(hashes), first.hash());
  file.mapping().Forget();
  return model;
}

void Transformer::Fill(std::span<const Tokens> sentences, std::span<const size_t> chosen,
                       Batch& batch) const {
  const size_t width = config_.width;
  const std::optional<uint32_t> padding = config_.padding_token;
  std::vector<float> word(width), position(width);
  batch.sentences.clear();
  uint32_t lane = 0;
  for (const size_t sentence : chosen) {
    const uint32_t begin = lane;
    size_t next_position = padding ? *padding + 1 : 0;
    for (const uint32_t token : sentences[sentence]) {
      words_.ReadRow(token, word.data());
      positions_.ReadRow(token == padding ? token : next_position++, position.data());
      TileRow* tile = batch.TileOf(lane);
      for (size_t i = 0; i < width; ++i)
        tile[i].lanes[lane % kTileLanes] = word[i] + token_type_[i] + position[i];
      ++lane;
    }
    batch.sentences.push_back({begin, lane});
  }
}

absl::Status Transformer::Pool(Batch& batch, Span sentence, std::span<float> vector) const {
  std::ranges::fill(vector, 0.0F);
  for (size_t token = sentence.begin; token < sentence.end; ++token) {
    const TileRow* tile = batch.TileOf(token);
    for (size_t i = 0; i < vector.size(); ++i) vector[i] += tile[i].lanes[token % kTileLanes];
  }
  Normalize(vector);
  return std::isfinite(vector[0]) ? absl::OkStatus() : DamagedModel(file_.path(), kNoNumbers);
}

absl::Status Transformer::Embed(std::span<const Tokens> sentences, std::span<float> vectors,
                                Workers& workers) const {
  const auto vector = [&](size_t i) { return vectors.subspan(i * config_.width, config_.width); };
  absl::flat_hash_map<std::string_view, size_t> first_seen;
  std::vector<std::pair<size_t, size_t>> repeats;
  std::vector<std::vector<size_t>> by_length;
  for (size_t i = 0; i < sentences.size(); ++i) {
    if (const auto [seen, added] = first_seen.emplace(AsBytes(sentences[i]), i); !added) {
      repeats.emplace_back(seen->second, i);
      continue;
    }
    by_length.resize(std::max(by_length.size(), sentences[i].size() + 1));
    by_length[sentences[i].size()].push_back(i);
  }
  const size_t capacity = std::max(kBatchTokens, RoundUp(by_length.size(), kTileLanes));
  const std::vector<std::vector<size_t>> batches = PackBatches(std::move(by_length), capacity);

  const bool first_token = config_.pooling == ModelConfig::Pooling::kFirstToken;
  std::vector<std::optional<Batch>> rooms(workers.slots());
  NK_RETURN_IF_ERROR(workers.ForEach(batches.size(), [&](size_t index, int slot) -> absl::Status {
    Batch& batch = rooms[slot] ? *rooms[slot] : rooms[slot].emplace(config_, capacity);
    const std::vector<size_t>& chosen = batches[index];
    Fill(sentences, chosen, batch);
    NormalizeStates(first_norm_, batch);
    for (const Layer& layer : layers_)
      RunLayer(layer, first_token && &layer == &layers_.back(), batch);
    for (size_t i = 0; i < chosen.size(); ++i)
      NK_RETURN_IF_ERROR(Pool(batch, batch.sentences[i], vector(chosen[i])));
    return absl::OkStatus();
  }));
  for (const auto& [first, repeat] : repeats)
    std::ranges::copy(vector(first), vector(repeat).begin());
  return absl::OkStatus();
}

}  // namespace nearkin
