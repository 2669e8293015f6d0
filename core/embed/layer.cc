#include "core/embed/layer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

// AVX3_DL has VNNI. The targets after it, and SSSE3, would only cost time to compile.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS ((HWY_AVX3_DL - 1) | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/embed/layer.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "core/embed/attention-inl.h"
#include "core/embed/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {

// x times the normal distribution function of x, within 0.0002.
HWY_INLINE Floats Gelu(Floats x) {
  const Floats near = hn::Min(hn::Max(x, All(-4)), All(4)), square = hn::Mul(near, near);
  Floats slope = All(2.25882184e-08F);
  NK_UNROLLED_FOR (const float factor
                   : {-1.58882767e-06F, 4.77638977e-05F, -0.000812187582F, 0.00876369152F,
                      -0.0645544133F, 0.397870267F}) {
    slope = hn::MulAdd(slope, square, All(factor));
  }
  return hn::Mul(x, hn::MulAdd(slope, near, All(0.5F)));
}

HWY_NOINLINE void NormalizeTile(const LayerNorm& norm, float epsilon, TileRow* tile) {
  const size_t width = norm.scales.size();
  const Floats share = All(1 / static_cast<float>(width));
  for (size_t lane = 0; lane < kTileLanes; lane += kGroupLanes) {
    const auto for_each = [&](const auto& visit) HWY_ATTR {
      for (size_t row = 0; row < width; ++row) {
        NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) {
          float* place = tile[row].lanes + lane + v * kLanes;
          visit(row, v, hn::Load(kFloats, place), place);
        }
      }
    };
    Floats means[kGroupVectors], spreads[kGroupVectors];
    NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) means[v] = spreads[v] = All(0);
    for_each([&](size_t, size_t v, Floats x, float*) HWY_ATTR { means[v] = hn::Add(means[v], x); });
    NK_UNROLLED_FOR (Floats& mean : means) mean = hn::Mul(mean, share);
    for_each([&](size_t, size_t v, Floats x, float*) HWY_ATTR {
      spreads[v] = hn::MulAdd(hn::Sub(x, means[v]), hn::Sub(x, means[v]), spreads[v]);
    });
    NK_UNROLLED_FOR (Floats& spread : spreads) {
      spread = hn::Div(All(1), hn::Sqrt(hn::MulAdd(spread, share, All(epsilon))));
    }
    const float *scales = norm.scales.data(), *biases = norm.biases.data();
    for_each([&](size_t row, size_t v, Floats x, float* place) HWY_ATTR {
      const Floats standard = hn::Mul(hn::Sub(x, means[v]), spreads[v]);
      hn::Store(hn::MulAdd(standard, All(scales[row]), All(biases[row])), kFloats, place);
    });
  }
}

void NormalizeStatesKernel(const LayerNorm& norm, Batch& batch) {
  for (size_t token = 0; token < batch.tokens(); token += kTileLanes)
    NormalizeTile(norm, batch.config.epsilon, batch.TileOf(token));
}

void MakeTileBytes(const float* features, size_t stride, Batch& batch, ByteTile& tile) {
  MakeBytes(features, stride, batch.width / kBlock, kTileLimits, kSignedTiles, batch.rotated.data(),
            tile);
}

// A head at a time, so that its queries, keys and values stay in the cache.
void RunAttention(const Linear& heads, bool first_tokens, Batch& batch) {
  const size_t width = batch.config.head_width(), padded = RoundUp(width, kAttentionStep);
  const float sharpness = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(width));
  const Strided rows = {batch.head.data()->lanes, batch.stride};
  for (size_t token = 0; token < batch.tokens(); token += kTileLanes) {
    MakeTileBytes(batch.TileOf(token)->lanes, kTileLanes, batch,
                  batch.state_bytes[token / kTileLanes]);
  }
  for (size_t head = 0; head < batch.config.heads; ++head) {
    for (size_t token = 0; token < batch.tokens(); token += kTileLanes) {
      Multiply<false>(heads, 3 * padded * head, 3 * padded, batch.state_bytes[token / kTileLanes],
                      rows[0] + token, rows.stride);
    }
    // The next head overwrites the zeros that pad this one.
    const Strided out = {batch.attended.data()->lanes + head * width * batch.stride, batch.stride};
    for (const Span sentence : batch.sentences) {
      const size_t end = first_tokens ? sentence.begin + 1 : sentence.end;
      for (size_t token = sentence.begin; token < end; token += 2 * kLanes) {
        (end - token > kLanes ? Attend<2> : Attend<1>)(rows, padded, sharpness, sentence, token,
                                                       batch.scores.data()->lanes, out);
      }
    }
  }
}

void KeepFirstTokens(Batch& batch) {
  const Strided attended = {batch.attended.data()->lanes, batch.stride};
  for (uint32_t to = 0; to < batch.sentences.size(); ++to) {
    const size_t from = batch.sentences[to].begin;
    for (size_t row = 0; row < batch.width; ++row) {
      attended[row][to] = attended[row][from];
      batch.TileOf(to)[row].lanes[to % kTileLanes] =
          batch.TileOf(from)[row].lanes[from % kTileLanes];
    }
    batch.sentences[to] = {to, to + 1};
  }
}

// Each block of the wide layer is activated and rotated while it is in the nearest cache.
HWY_NOINLINE void Expand(const Layer& layer, const ByteTile& in, TileRow* rotated, ByteTile& out) {
  ResetScales(out);
  for (size_t block = 0; block < layer.contract.blocks; ++block) {
    TileRow* rows = rotated + block * kBlock;
    Multiply<false>(layer.expand, block * kBlock, kBlock, in, rows->lanes, kTileLanes);
    const auto activate = [rows](size_t row, size_t lane)
                              HWY_ATTR { return Gelu(hn::Load(kFloats, rows[row].lanes + lane)); };
    RotateBlock(activate, kTileLimits, rows, out.scales);
  }
  RoundBlocks(rotated, layer.contract.blocks, kSignedTiles, out);
}

void RunLayerKernel(const Layer& layer, bool first_tokens, Batch& batch) {
  RunAttention(layer.heads, first_tokens, batch);
  if (first_tokens) KeepFirstTokens(batch);
  ByteTile& narrow = batch.state_bytes[0];
  for (size_t token = 0; token < batch.tokens(); token += kTileLanes) {
    TileRow* tile = batch.TileOf(token);
    MakeTileBytes(batch.attended.data()->lanes + token, batch.stride, batch, narrow);
    Multiply<true>(layer.merge, 0, batch.width, narrow, tile->lanes, kTileLanes);
    NormalizeTile(layer.merge_norm, batch.config.epsilon, tile);
    MakeTileBytes(tile->lanes, kTileLanes, batch, narrow);
    Expand(layer, narrow, batch.rotated.data(), batch.bytes);
    Multiply<true>(layer.contract, 0, batch.width, batch.bytes, tile->lanes, kTileLanes);
    NormalizeTile(layer.contract_norm, batch.config.epsilon, tile);
  }
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(NormalizeStatesKernel);
HWY_EXPORT(PackRows);
HWY_EXPORT(RunLayerKernel);

namespace {

// The floats of a cache line. A stride of an odd number of lines spreads rows over the cache, and
// one spare line is as much as attention overruns.
constexpr size_t kLine = 16;

std::vector<TileRow> RoomFor(size_t floats) {
  return std::vector<TileRow>(RoundUp(floats, kTileLanes) / kTileLanes);
}

}  // namespace

Linear MakeLinear(size_t rows, size_t columns,
                  absl::FunctionRef<float(size_t row, float* weights)> read_row) {
  const size_t height = RoundUp(rows, kTileLanes), width = RoundUp(columns, kBlock);
  Linear linear = {.blocks = width / kBlock,
                   .words = Buffer<uint32_t>(height * width / 4),
                   .block_starts = Buffer<uint32_t>(height * width / kBlock),
                   .row_starts = std::vector<int32_t>(height),
                   .scales = std::vector<float>(height),
                   .biases = std::vector<float>(height)};
  std::vector<float> read(kLine * (width + kLine));
  std::vector<TileRow> tile(width);
  ByteTile bytes(width);
  for (size_t first = 0; first < height; first += kLine) {
    std::ranges::fill(read, 0.0F);
    for (size_t row = first; row < std::min(rows, first + kLine); ++row)
      linear.biases[row] = read_row(row, &read[(row - first) * (width + kLine)]);
    for (size_t column = 0; column < width; ++column) {
      float* lanes = tile[column].lanes + first % kTileLanes;
      NK_UNROLLED_FOR (size_t i = 0; i < kLine; ++i) lanes[i] = read[i * (width + kLine) + column];
    }
    if (const size_t end = first + kLine; end % kTileLanes == 0)
      HWY_DYNAMIC_DISPATCH(PackRows)(tile.data(), end - kTileLanes, bytes, linear);
  }
  return linear;
}

Batch::Batch(const ModelConfig& config, size_t capacity)
    : config(config),
      width(RoundUp(config.width, kBlock)),
      states(RoomFor(width * capacity)),
      stride(capacity + kLine),
      head(RoomFor(3 * RoundUp(config.head_width(), kAttentionStep) * stride)),
      attended(RoomFor((width + kAttentionStep) * stride)),
      scores(RoomFor((capacity + kAttentionStep) * 2 * kLine)),
      rotated(RoundUp(std::max(config.width, config.inner_width), kBlock)),
      state_bytes(capacity / kTileLanes, ByteTile(width)),
      bytes(rotated.size()) {}

void NormalizeStates(const LayerNorm& norm, Batch& batch) {
  HWY_DYNAMIC_DISPATCH(NormalizeStatesKernel)(norm, batch);
}

void RunLayer(const Layer& layer, bool first_tokens, Batch& batch) {
  HWY_DYNAMIC_DISPATCH(RunLayerKernel)(layer, first_tokens, batch);
}

}  // namespace nearkin
#endif
