// Products of weights and tiles in bytes, for layer.cc to compile for each instruction set.
//
// Both factors are first rotated, a block at a time, by a Hadamard matrix. That leaves their
// product as it is, but spreads out the few huge features that would leave the others no precision.
// Each token and each row of weights then gets a scale of its own. Four bytes make a word:
//
//   tile     for each group of lanes, each word of features, each lane
//   weights  for each strip of rows, each word of columns, each row
//
// x86 multiplies unsigned bytes by signed ones, so there a tile's bytes are 128 too high, and each
// sum starts as much too low as that will add.
#if defined(NEARKIN_EMBED_PRODUCTS) == defined(HWY_TARGET_TOGGLE)
#ifdef NEARKIN_EMBED_PRODUCTS
#undef NEARKIN_EMBED_PRODUCTS
#else
#define NEARKIN_EMBED_PRODUCTS
#endif

#include <hwy/highway.h>

#include "core/embed/layer.h"
#include "core/platform/processor.h"

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

// Keeps arrays of vectors in registers.
#define NK_UNROLLED_FOR _Pragma("GCC unroll 16") for
#define NK_X86_VECTORS (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4)
#define NK_ARM_VECTORS (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

// The sums of a strip of rows with a group of lanes fill half of the registers.
constexpr size_t kStripRows = 4;
constexpr size_t kGroupVectors = kLanes == 16 || NK_ARM_VECTORS ? 4 : 2;
constexpr size_t kGroupLanes = kGroupVectors * kLanes;
constexpr size_t kBlockWords = kBlock / 4;
constexpr bool kSignedTiles = !NK_X86_VECTORS;

// Without VNNI, x86 adds products in pairs that saturate at 16 bits: 2 * 255 * 64 does not. It is
// then twice as fast to sum a whole block in 16 bits, half of its features in each sum. By Cauchy
// and Schwarz that cannot overflow either, since the lengths of the halves, each up to 2.83 more
// after rounding, have a product below 32,768. Every processor keeps to these limits, so that all
// get the same result.
struct ByteLimits {
  float largest;
  float half_block_length;
};
constexpr ByteLimits kTileLimits = {127, 220};
constexpr ByteLimits kWeightLimits = {64, 144};

// Adding this to a small float leaves the nearest whole number in its lowest bits.
constexpr float kRounder = 0x1.8p23F;

HWY_INLINE Floats All(float value) { return hn::Set(kFloats, value); }

HWY_INLINE void RotateEight(Floats (&values)[8]) {
  NK_UNROLLED_FOR (size_t distance = 1; distance < 8; distance *= 2) {
    NK_UNROLLED_FOR (size_t i = 0; i < 8; ++i) {
      if (i & distance) continue;
      const Floats a = values[i], b = values[i + distance];
      values[i] = hn::Add(a, b);
      values[i + distance] = hn::Sub(a, b);
    }
  }
}

// Writes a block to `out`, rotated and 8 times as long, and raises `scales` to what it needs.
// `load(feature, lane)` may read `out`.
template <typename Load>
HWY_INLINE void RotateBlock(const Load& load, ByteLimits limits, TileRow* out, TileRow& scales) {
  for (size_t lane = 0; lane < kTileLanes; lane += kLanes) {
    Floats values[8];
    for (size_t row = 0; row < kBlock; row += 8) {
      NK_UNROLLED_FOR (size_t i = 0; i < 8; ++i) values[i] = load(row + i, lane);
      RotateEight(values);
      NK_UNROLLED_FOR (size_t i = 0; i < 8; ++i)
        hn::Store(values[i], kFloats, out[row + i].lanes + lane);
    }
    Floats largest = All(0), squares[2] = {All(0), All(0)};
    NK_UNROLLED_FOR (size_t row = 0; row < 8; ++row) {
      NK_UNROLLED_FOR (size_t i = 0; i < 8; ++i)
        values[i] = hn::Load(kFloats, out[row + 8 * i].lanes + lane);
      RotateEight(values);
      Floats most = All(0), sum = All(0);
      NK_UNROLLED_FOR (size_t i = 0; i < 8; ++i) {
        hn::Store(values[i], kFloats, out[row + 8 * i].lanes + lane);
        most = hn::Max(most, hn::Abs(values[i]));
        sum = hn::MulAdd(values[i], values[i], sum);
      }
      largest = hn::Max(largest, most);
      squares[row / 2 % 2] = hn::Add(squares[row / 2 % 2], sum);
    }
    const Floats scale = hn::Max(
        hn::Mul(largest, All(1 / limits.largest)),
        hn::Mul(hn::Sqrt(hn::Max(squares[0], squares[1])), All(1 / limits.half_block_length)));
    hn::Store(hn::Max(scale, hn::Load(kFloats, scales.lanes + lane)), kFloats, scales.lanes + lane);
  }
}

// Where the words of a lane begin. Each next one is kGroupLanes further on.
HWY_INLINE size_t FirstWord(size_t lane, size_t blocks) {
  return lane / kGroupLanes * kGroupLanes * blocks * kBlockWords + lane % kGroupLanes;
}

// Before the first block is rotated. A tile of zeros must not be divided by zero.
HWY_INLINE void ResetScales(ByteTile& tile) { std::ranges::fill(tile.scales.lanes, 1e-20F); }

// Rounds rotated blocks to bytes, by the scales that they have set.
HWY_INLINE void RoundBlocks(const TileRow* rotated, size_t blocks, bool is_signed, ByteTile& tile) {
  // What the rounder's own bits add to a word.
  constexpr uint32_t kExcess = std::bit_cast<uint32_t>(kRounder) * 0x101;
  const Ints excess = hn::Set(kInts, static_cast<int32_t>(kExcess));
  const Ints signs = hn::Set(kInts, is_signed ? static_cast<int32_t>(0x80808080) : 0);
  for (size_t lane = 0; lane < kTileLanes; lane += kLanes) {
    const Floats factor = hn::Div(All(1), hn::Load(kFloats, tile.scales.lanes + lane));
    auto* out = reinterpret_cast<int32_t*>(tile.words.data()) + FirstWord(lane, blocks);
    for (size_t row = 0; row < blocks * kBlock; row += 4, out += kGroupLanes) {
      Ints bytes[4];
      NK_UNROLLED_FOR (size_t i = 0; i < 4; ++i) {
        const Floats value = hn::Load(kFloats, rotated[row + i].lanes + lane);
        bytes[i] = hn::BitCast(kInts, hn::MulAdd(value, factor, All(kRounder + 128)));
      }
      const Ints low = hn::Add(bytes[0], hn::ShiftLeft<8>(bytes[1]));
      const Ints high = hn::Add(hn::ShiftLeft<16>(bytes[2]), hn::ShiftLeft<24>(bytes[3]));
      hn::Store(hn::Xor(hn::Add(hn::Sub(low, excess), high), signs), kInts, out);
    }
  }
}

// Turns features that lie `stride` floats apart into bytes. `rotated` is room for them.
HWY_NOINLINE inline void MakeBytes(const float* features, size_t stride, size_t blocks,
                                   ByteLimits limits, bool is_signed, TileRow* rotated,
                                   ByteTile& tile) {
  ResetScales(tile);
  for (size_t block = 0; block < blocks; ++block, features += kBlock * stride) {
    const auto load = [&](size_t row, size_t lane)
                          HWY_ATTR { return hn::Load(kFloats, features + row * stride + lane); };
    RotateBlock(load, limits, rotated + block * kBlock, tile.scales);
  }
  RoundBlocks(rotated, blocks, is_signed, tile);
}

// Stores kTileLanes rows of weights, which `rows` has in its lanes. It is overwritten.
inline void PackRows(TileRow* rows, size_t first_row, ByteTile& tile, Linear& linear) {
  const size_t blocks = linear.blocks;
  MakeBytes(rows->lanes, kTileLanes, blocks, kWeightLimits, false, rows, tile);
  for (size_t lane = 0; lane < kTileLanes; ++lane) {
    const size_t row = first_row + lane;
    const uint32_t* from = reinterpret_cast<uint32_t*>(tile.words.data()) + FirstWord(lane, blocks);
    int32_t row_start = 0;
    float spoilt = 0;  // Rotation spreads a NaN over its block.
    for (size_t block = 0; block < blocks; ++block) {
      const size_t place = (row / kStripRows * blocks + block) * kStripRows;
      uint32_t* to = &linear.words[place * kBlockWords + row % kStripRows];
      uint32_t halves = 0;  // Two sums of 32 bytes that are each 128 too high.
      for (size_t word = 0; word < kBlockWords; ++word, from += kGroupLanes) {
        to[word * kStripRows] = *from ^ 0x80808080;
        halves += (*from & 0x00FF00FF) + (*from >> 8 & 0x00FF00FF);
      }
      const auto start = [](uint32_t half) { return -128 * (static_cast<int>(half) - 32 * 128); };
      const int32_t low = start(halves & 0xFFFF), high = start(halves >> 16);
      linear.block_starts[place + row % kStripRows] =
          static_cast<uint32_t>(high) << 16 | static_cast<uint16_t>(low);
      row_start += low + high;
      spoilt += 0 * rows[block * kBlock].lanes[lane];
    }
    linear.row_starts[row] = kSignedTiles ? 0 : row_start;
    // Rotation made both factors 8 times as long.
    linear.scales[row] = tile.scales.lanes[lane] / kBlock + spoilt;
  }
}

// Highway 1.0 has no products of bytes, so these are the compiler's own vectors, and assembly.
// With Highway's vectors or with intrinsics, GCC 12 copies each sum to another register and back.
using Words [[gnu::vector_size(kLanes * 4)]] = int32_t;
using StripSums = Words[kStripRows][kGroupVectors];

// Adds `words` words of a strip and a group to `sums`, each by `sum = add(sum, tile, weights)`.
template <typename Add>
HWY_INLINE void AddWords(const uint32_t* weights, const int32_t* group, size_t words,
                         StripSums& sums, const Add& add) {
  constexpr size_t kLineOfWeights = 4, kLookAhead = 512;  // In words.
  const auto* lanes = reinterpret_cast<const Words*>(group);
  const uint32_t* end = weights + words * kStripRows;
  do {
    __builtin_prefetch(weights + kLookAhead);
    NK_UNROLLED_FOR (size_t word = 0; word < kLineOfWeights; ++word) {
      NK_UNROLLED_FOR (size_t r = 0; r < kStripRows; ++r) {
        const Words row = Words{} + static_cast<int32_t>(*weights++);
        NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) {
          sums[r][v] = add(sums[r][v], lanes[v], row);
        }
      }
      lanes += kGroupVectors;
    }
  } while (weights != end);
}

template <typename Start>
HWY_INLINE void StartSums(const Start* starts, StripSums& sums) {
  NK_UNROLLED_FOR (size_t r = 0; r < kStripRows; ++r) {
    NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) {
      sums[r][v] = Words{} + static_cast<int32_t>(starts[r]);
    }
  }
}

HWY_INLINE void SumStrip(const Linear& linear, size_t row, const int32_t* group, StripSums& sums) {
  const size_t words = linear.blocks * kBlockWords;
  const uint32_t* weights = &linear.words[row * words];
#if NK_X86_VECTORS && HWY_TARGET > HWY_AVX3_DL
  const auto add_pairs = [](Words sum, Words tile, Words four) HWY_ATTR {
#if HWY_TARGET == HWY_SSE4
    asm("pmaddubsw %2, %1; paddw %1, %0" : "+x"(sum), "+x"(tile) : "x"(four));
#else
    Words pairs;
    asm("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0"
        : "+v"(sum), "=&v"(pairs)
        : "v"(tile), "v"(four));
#endif
    return sum;
  };
  constexpr int32_t kZeros[kStripRows] = {};
  StartSums(kZeros, sums);
  const hn::Repartition<int16_t, decltype(kInts)> shorts;
  for (size_t block = 0; block < linear.blocks; ++block) {
    StripSums halves;
    StartSums(&linear.block_starts[row * linear.blocks + block * kStripRows], halves);
    AddWords(weights + block * kBlockWords * kStripRows, group + block * kBlockWords * kGroupLanes,
             kBlockWords, halves, add_pairs);
    NK_UNROLLED_FOR (size_t r = 0; r < kStripRows; ++r) {
      NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) {
        Ints unused = hn::Zero(kInts);
        const Ints whole = hn::ReorderWidenMulAccumulate(
            kInts, hn::BitCast(shorts, __builtin_bit_cast(Ints, halves[r][v])), hn::Set(shorts, 1),
            hn::Zero(kInts), unused);
        sums[r][v] += __builtin_bit_cast(Words, whole);
      }
    }
  }
#else
  StartSums(&linear.row_starts[row], sums);
#if NK_ARM_VECTORS
  if (HasArmDotProduct()) {
    return AddWords(weights, group, words, sums, [](Words sum, Words tile, Words four) HWY_ATTR {
      asm(".arch armv8.2-a+dotprod; sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(tile), "w"(four));
      return sum;
    });
  }
#endif
  AddWords(weights, group, words, sums, [](Words sum, Words tile, Words four) HWY_ATTR {
#if NK_X86_VECTORS
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(tile), "v"(four));
#elif NK_ARM_VECTORS
    const int8x16_t a = vreinterpretq_s8_s32(tile), b = vreinterpretq_s8_s32(four);
    sum = vpadalq_s16(sum, vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b)));
#else
    for (int shift = 0; shift < 32; shift += 8) sum += (tile << shift >> 24) * (four << shift >> 24);
#endif
    return sum;
  });
#endif
}

// Writes `rows` rows of the product, from `first_row` on, `stride` floats apart. With kAdd it adds
// them to what is there.
template <bool kAdd>
HWY_NOINLINE void Multiply(const Linear& linear, size_t first_row, size_t rows,
                           const ByteTile& tile, float* out, size_t stride) {
  for (size_t lane = 0; lane < kTileLanes; lane += kGroupLanes) {
    const int32_t* group =
        reinterpret_cast<const int32_t*>(tile.words.data()) + FirstWord(lane, linear.blocks);
    for (size_t row = 0; row < rows; row += kStripRows) {
      StripSums sums;
      SumStrip(linear, first_row + row, group, sums);
      NK_UNROLLED_FOR (size_t r = 0; r < kStripRows; ++r) {
        const Floats scale = All(linear.scales[first_row + row + r]);
        const Floats bias = All(linear.biases[first_row + row + r]);
        NK_UNROLLED_FOR (size_t v = 0; v < kGroupVectors; ++v) {
          float* place = out + (row + r) * stride + lane + v * kLanes;
          const Floats sum = hn::Mul(hn::ConvertTo(kFloats, __builtin_bit_cast(Ints, sums[r][v])),
                                     hn::Load(kFloats, tile.scales.lanes + lane + v * kLanes));
          const Floats value = hn::MulAdd(sum, scale, bias);
          hn::Store(kAdd ? hn::Add(value, hn::Load(kFloats, place)) : value, kFloats, place);
        }
      }
    }
  }
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
