// AVX3_DL moves single bytes across a whole vector. The targets after it would add nothing.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL - 1)

#include "core/text/kernels.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/bytes.h"
#include "core/base/hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/text/kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<int8_t, kKernelPadding>;
using Bytes = hn::Vec<ByteTag>;

HWY_INLINE Bytes LoadBytes(const char* at) {
  return hn::LoadU(ByteTag(), reinterpret_cast<const int8_t*>(at));
}

HWY_INLINE Bytes Each(int byte) { return hn::Set(ByteTag(), static_cast<int8_t>(byte)); }

// Made before a loop, since GCC would otherwise build the two vectors again in every turn.
struct Range {
  HWY_INLINE Range(int low, int high) : to_least(Each(0x80 - low)), end(Each(0x81 + high - low)) {}
  HWY_INLINE hn::Mask<ByteTag> Holds(Bytes bytes) const {
    return hn::Lt(hn::Add(bytes, to_least), end);
  }

  Bytes to_least, end;
};

HWY_INLINE uint64_t MaskBits(hn::Mask<ByteTag> mask) {
  uint8_t bits[8] = {};
  hn::StoreMaskBits(ByteTag(), mask, bits);
  return LoadFixed<uint64_t>(bits);
}

// The marks are U+2010 to U+2015 and U+2018 to U+2026. Typeset English has one in every third
// vector, and to stop for each would take twice as long.
size_t LowerAsciiKernel(std::string_view text, bool blank_marks, char* out) {
  const ByteTag d;
  const size_t lanes = hn::Lanes(d);
  const Range capitals('A', 'Z'), dashes(0x90, 0x95), quotes(0x98, 0xA6);
  const Bytes first = Each(0xE2), second = Each(0x80), space = Each(' ');
  const uint64_t allowed = blank_marks && lanes > 2 ? ~uint64_t{0} : 0;
  size_t at = 0;
  uint64_t carried = 0;  // The bytes of a mark that began in the last vector.
  for (; at + lanes + 3 <= text.size(); at += lanes) {
    Bytes bytes = LoadBytes(&text[at]);
    const Bytes third = LoadBytes(&text[at + 2]);
    const auto begun = hn::And(hn::Eq(bytes, first), hn::Eq(LoadBytes(&text[at + 1]), second));
    const auto whole = hn::And(begun, hn::Or(dashes.Holds(third), quotes.Holds(third)));
    const uint64_t marks =
        allowed & MaskBits(hn::AndNot(hn::Lt(LoadBytes(&text[at + 3]), hn::Zero(d)), whole));
    const uint64_t blanked = carried | marks | marks << 1 | marks << 2;
    carried = marks >> (lanes - 1) | marks >> (std::max<size_t>(lanes, 2) - 2);
    bytes = hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&blanked)), space,
                           bytes);
    hn::StoreU(hn::IfThenElse(capitals.Holds(bytes), hn::Or(bytes, space), bytes), d,
               reinterpret_cast<int8_t*>(out + at));
    const intptr_t other = hn::FindFirstTrue(d, hn::Lt(bytes, hn::Zero(d)));
    if (other >= 0) return at + other;
  }
  for (; carried != 0; carried >>= 1) out[at++] = ' ';
  for (; at < text.size() && static_cast<int8_t>(text[at]) >= 0; ++at) {
    out[at] = static_cast<char>(text[at] >= 'A' && text[at] <= 'Z' ? text[at] | 0x20 : text[at]);
  }
  return at;
}

// Appends base + i for each set bit i. Writes past the last one rather than branch on the count.
HWY_INLINE uint32_t* AppendPositions(uint64_t bits, uint32_t base, uint32_t* out) {
  uint32_t* const end = out + hwy::PopCount(bits);
#if HWY_TARGET == HWY_AVX3_DL
  const hn::Full512<uint32_t> d;
  __m512i places = _mm512_maskz_compress_epi8(bits, hn::Iota(hn::Full512<uint8_t>(), 0).raw);
  do {
    const hn::Vec128<uint8_t> first{_mm512_castsi512_si128(places)};
    hn::StoreU(hn::Add(hn::PromoteTo(d, first), hn::Set(d, base)), d, out);
    places = _mm512_alignr_epi32(places, places, 4);
    out += 16;
  } while (out < end);
#elif HWY_TARGET == HWY_AVX3
  const hn::Full512<uint32_t> d;
#pragma GCC unroll 4
  for (uint32_t part = 0; part < 64; part += 16, bits >>= 16) {
    // Highway's Compress also orders the lanes that are left out, at several times the cost.
    const auto places = hn::Add(hn::Iota(d, 0), hn::Set(d, base + part));
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(bits & 0xFFFF, places.raw));
    out += hwy::PopCount(bits & 0xFFFF);
  }
#else
  do {
#pragma GCC unroll 14
    for (int i = 0; i < 14; ++i) {  // A block of prose seldom has more words.
      *out++ = base + std::countr_zero(bits);
      bits &= bits - 1;
    }
  } while (out < end);
#endif
  return end;
}

size_t FindWordsKernel(std::string_view folded, bool symbols, uint32_t* begins, uint32_t* ends) {
  const ByteTag d;
  const Range letters('a', 'z'), digits('0', '9'), printed('!', '~');
  const uint32_t* const first = begins;
  uint64_t last_letter = 0;
  uint64_t last_symbol = 0;
  for (size_t block = 0; block <= folded.size(); block += 64) {
    uint64_t letter = 0;
    uint64_t symbol = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      const Bytes bytes = LoadBytes(folded.data() + block + i);
      const auto ascii = hn::Or(letters.Holds(bytes), digits.Holds(bytes));
      letter |= MaskBits(hn::Or(ascii, hn::Lt(bytes, hn::Zero(d)))) << i;
      if (symbols) symbol |= MaskBits(hn::AndNot(ascii, printed.Holds(bytes))) << i;
    }
    const uint64_t after_letter = letter << 1 | last_letter;
    const uint64_t after_symbol = symbol << 1 | last_symbol;
    begins = AppendPositions((letter & ~after_letter) | symbol, block, begins);
    ends = AppendPositions((~letter & after_letter) | after_symbol, block, ends);
    last_letter = letter >> 63;
    last_symbol = symbol >> 63;
  }
  return begins - first;
}

// A word of up to this many bytes is hashed as two numbers, padded with zeros.
constexpr uint32_t kShortWord = 16;
// Each holds a byte that UTF-8 never does, so that neither factor can be zero.
constexpr uint64_t kLowKey = 0xFA2D358DCCAA6C79;
constexpr uint64_t kHighKey = 0xF98BB84B93962EAD;

HWY_INLINE uint64_t HashWord(const char* word, size_t size) {
  if (size > kShortWord) [[unlikely]]
    return HashBytes({word, size});
  static constexpr std::array<uint64_t, 4> kKeep = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
  const char* const keep = reinterpret_cast<const char*>(kKeep.data()) + kShortWord - size;
  const uint64_t low = LoadFixed<uint64_t>(word) & LoadFixed<uint64_t>(keep);
  const uint64_t high = LoadFixed<uint64_t>(word + 8) & LoadFixed<uint64_t>(keep + 8);
  return MultiplyFold(low ^ kLowKey, high ^ kHighKey);
}

#if HWY_TARGET == HWY_AVX3_DL
using Words = hn::Vec512<uint64_t>;

// MultiplyFold() in each lane, by long multiplication of halves.
HWY_INLINE Words MultiplyFoldLanes(Words a, Words b) {
  const auto times = [](Words x, Words y)
                         HWY_ATTR { return Words{_mm512_mul_epu32(x.raw, y.raw)}; };
  const auto upper = [](Words x) HWY_ATTR { return hn::ShiftRight<32>(x); };
  const Words lower = hn::Set(hn::Full512<uint64_t>(), 0xFFFFFFFF);
  const Words least = times(a, b);
  const Words first = times(upper(a), b) + upper(least);
  const Words second = times(a, upper(b)) + (first & lower);
  const Words high = times(upper(a), upper(b)) + upper(first) + upper(second);
  return high ^ hn::ShiftLeft<32>(second) ^ (least & lower);
}

constexpr uint32_t kWindow = 128;

// Hashes eight words, picking their bytes from the window that starts with the first. Returns a bit
// for each word that is too long for that, or ends outside.
HWY_INLINE uint32_t HashEightWords(const char* folded, const uint32_t* begins, const uint32_t* ends,
                                   uint64_t* hashes) {
  const hn::Full512<uint8_t> d8;
  const hn::Full256<uint32_t> d32;
  const hn::Full512<uint64_t> d64;
  const auto begin = hn::LoadU(d32, begins) - hn::Set(d32, begins[0]);
  const auto end = hn::LoadU(d32, ends) - hn::Set(d32, begins[0]);
  const auto byte = hn::Iota(d8, 0);
  // Fills each lane of 64 bits with the low byte of its word's offset.
  const auto spread = [&](hn::Vec256<uint32_t> offsets) HWY_ATTR {
    const auto from = hn::ShiftLeft<2>(hn::ShiftRight<3>(byte));
    return hn::Vec512<uint8_t>{
        _mm512_permutexvar_epi8(from.raw, _mm512_castsi256_si512(offsets.raw))};
  };
  const char* const window = folded + begins[0];
  const auto pick = [&](hn::Vec512<uint8_t> at) HWY_ATTR {
    return Words{_mm512_maskz_permutex2var_epi8(hn::Lt(at, spread(end)).raw, LoadBytes(window).raw,
                                                at.raw, LoadBytes(window + 64).raw)};
  };
  const auto at = spread(begin) + (byte & hn::Set(d8, 7));
  const Words low = pick(at) ^ hn::Set(d64, kLowKey);
  const Words high = pick(at + hn::Set(d8, 8)) ^ hn::Set(d64, kHighKey);
  hn::StoreU(MultiplyFoldLanes(low, high), d64, hashes);
  return hn::Gt(end - begin, hn::Set(d32, kShortWord)).raw | hn::Gt(end, hn::Set(d32, kWindow)).raw;
}
#endif

void HashWordsKernel(const char* folded, const uint32_t* begins, const uint32_t* ends,
                     std::span<uint64_t> hashes) {
  const auto hash_one = [&](size_t i) HWY_ATTR {
    hashes[i] = HashWord(folded + begins[i], ends[i] - begins[i]);
  };
  size_t i = 0;
#if HWY_TARGET == HWY_AVX3_DL
  const size_t readable = hashes.empty() ? 0 : ends[hashes.size() - 1] + kKernelPadding;
  for (; i + 8 <= hashes.size() && begins[i] + kWindow <= readable; i += 8) {
    uint32_t left = HashEightWords(folded, begins + i, ends + i, &hashes[i]);
    for (; left != 0; left &= left - 1) hash_one(i + std::countr_zero(left));
  }
#endif
  for (; i < hashes.size(); ++i) hash_one(i);
}

template <class Tag>
HWY_INLINE void HashRunsAt(Tag d, const uint64_t* tokens, size_t width, uint64_t* out) {
  auto hash = hn::LoadU(d, tokens);
  for (size_t i = 1; i < width; ++i) {
    // An odd rotation gives each of 64 positions its own.
    hash = hn::Add(hn::RotateRight<23>(hash), hn::LoadU(d, tokens + i));
  }
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<32>(hash)), hn::Set(d, kGoldenRatio));
  hn::StoreU(hn::Xor(hash, hn::ShiftRight<29>(hash)), d, out);
}

void HashRunsKernel(std::span<const uint64_t> tokens, size_t width, uint64_t* out) {
  const hn::ScalableTag<uint64_t> d;
  const size_t count = tokens.size() - width + 1;
  const size_t lanes = hn::Lanes(d);
  if (count < lanes) {
    for (size_t i = 0; i < count; ++i) {
      HashRunsAt(hn::CappedTag<uint64_t, 1>(), &tokens[i], width, out + i);
    }
    return;
  }
  for (size_t i = 0; i + lanes < count; i += lanes) HashRunsAt(d, &tokens[i], width, out + i);
  HashRunsAt(d, &tokens[count - lanes], width, out + count - lanes);
}

void LowerToLaterKernel(std::span<uint64_t> values, size_t step) {
  const hn::ScalableTag<uint64_t> d;
  uint64_t* const at = values.data();
  const size_t count = values.size() - step;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    hn::StoreU(hn::Min(hn::LoadU(d, at + i), hn::LoadU(d, at + i + step)), d, at + i);
  for (; i < count; ++i) at[i] = std::min(at[i], at[i + step]);
}

size_t CountContinuationBytesKernel(std::string_view text) {
  const ByteTag d;
  constexpr int8_t kFirstLeadByte = -64;
  size_t count = 0;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= text.size(); at += hn::Lanes(d)) {
    count += hn::CountTrue(d, hn::Lt(LoadBytes(&text[at]), hn::Set(d, kFirstLeadByte)));
  }
  for (; at < text.size(); ++at) count += static_cast<int8_t>(text[at]) < kFirstLeadByte;
  return count;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(LowerAsciiKernel);
HWY_EXPORT(FindWordsKernel);
HWY_EXPORT(HashWordsKernel);
HWY_EXPORT(HashRunsKernel);
HWY_EXPORT(LowerToLaterKernel);
HWY_EXPORT(CountContinuationBytesKernel);

size_t LowerAscii(std::string_view text, bool blank_marks, char* out) {
  return HWY_DYNAMIC_DISPATCH(LowerAsciiKernel)(text, blank_marks, out);
}

size_t FindWords(std::string_view folded, bool symbols, uint32_t* begins, uint32_t* ends) {
  return HWY_DYNAMIC_DISPATCH(FindWordsKernel)(folded, symbols, begins, ends);
}

void HashWords(const char* folded, const uint32_t* begins, const uint32_t* ends,
               std::span<uint64_t> hashes) {
  HWY_DYNAMIC_DISPATCH(HashWordsKernel)(folded, begins, ends, hashes);
}

void HashRuns(std::span<const uint64_t> tokens, size_t width, uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(HashRunsKernel)(tokens, width, out);
}

void LowerToLater(std::span<uint64_t> values, size_t step) {
  HWY_DYNAMIC_DISPATCH(LowerToLaterKernel)(values, step);
}

size_t CountContinuationBytes(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(CountContinuationBytesKernel)(text);
}

}  // namespace nearkin
#endif
