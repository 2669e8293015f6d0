// One layer of a BERT encoder, computed in bytes.
//
// Tokens lie side by side in the lanes of a vector, 64 to a tile. So no step ever adds across
// lanes, and a token's result is the same bits whatever its neighbours are and however wide the
// processor's vectors.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.h"
#include "core/embed/config.h"
#include "core/text/span.h"

namespace nearkin {

inline constexpr size_t kTileLanes = 64;
// Features are rotated and multiplied this many at a time. Widths are padded to it with zeros.
inline constexpr size_t kBlock = 64;
// Attention takes this many keys or features at a time. Heads are padded to it with zeros.
inline constexpr size_t kAttentionStep = 8;

constexpr size_t RoundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// One feature of each token of a tile.
struct alignas(64) TileRow {
  float lanes[kTileLanes];
};

// A tile's features in bytes. products-inl.h has the layout.
struct ByteTile {
  struct alignas(64) Words {
    uint32_t lanes[kTileLanes];
  };

  explicit ByteTile(size_t features) : words(features / 4) {}

  std::vector<Words> words;
  TileRow scales{};
};

// A matrix of weights in bytes, and a bias. products-inl.h has the layout.
struct Linear {
  size_t blocks = 0;  // Of columns.
  Buffer<uint32_t> words;
  Buffer<uint32_t> block_starts;
  std::vector<int32_t> row_starts;
  std::vector<float> scales;
  std::vector<float> biases;
};

// `read_row` fills in a row's weights, which are zero at first, and gives its bias. A weight that
// is no number makes its row's scale none.
Linear MakeLinear(size_t rows, size_t columns,
                  absl::FunctionRef<float(size_t row, float* weights)> read_row);

struct LayerNorm {
  std::vector<float> scales;
  std::vector<float> biases;
};

struct Layer {
  Linear heads;  // For each head in turn, the rows of its queries, its keys and its values.
  Linear merge;
  LayerNorm merge_norm;
  Linear expand;
  Linear contract;
  LayerNorm contract_norm;
};

// Sentences end to end on their way through the layers, and the room that they need for it.
struct Batch {
  // `capacity` is in tokens, and is whole tiles.
  Batch(const ModelConfig& config, size_t capacity);

  // Where the tile of that token begins.
  TileRow* TileOf(size_t token) { return &states[token / kTileLanes * width]; }
  size_t tokens() const { return sentences.back().end; }

  const ModelConfig& config;
  std::vector<Span> sentences;  // In tokens.
  size_t width;                 // Padded.
  std::vector<TileRow> states;  // Tile by tile.

  // Attention crosses tiles, so these hold each feature in one row of `stride` floats.
  size_t stride;
  std::vector<TileRow> head;
  std::vector<TileRow> attended;

  std::vector<TileRow> scores;
  std::vector<TileRow> rotated;
  std::vector<ByteTile> state_bytes;
  ByteTile bytes;
};

void NormalizeStates(const LayerNorm& norm, Batch& batch);

// With `first_tokens` only each sentence's first token is worked out, and afterwards each sentence
// is that one token.
void RunLayer(const Layer& layer, bool first_tokens, Batch& batch);

}  // namespace nearkin
