#include "core/embed/text_meaning.h"

#include <algorithm>
#include <cmath>

#include "core/base/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/embed/text_meaning.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The products of kRows rows of `a` with kColumns rows of `b`, which share their loads.
template <size_t kRows, size_t kColumns>
HWY_INLINE void MultiplyBlock(const int8_t* a, const int8_t* b, size_t stride, size_t columns,
                              float* out) {
  const hn::CappedTag<int32_t, 16> d;
  hn::Vec<decltype(d)> sums[kRows * kColumns], others[kRows * kColumns];
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kColumns; ++i) sums[i] = others[i] = hn::Zero(d);
#if HWY_TARGET == HWY_SCALAR
  const hn::CappedTag<int16_t, 1> shorts;
#else
  const hn::Repartition<int16_t, decltype(d)> shorts;
#endif
  const hn::Rebind<int8_t, decltype(shorts)> bytes;
  for (size_t at = 0; at < stride; at += hn::Lanes(shorts)) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kRows * kColumns; ++i) {
      const auto x = hn::PromoteTo(shorts, hn::LoadU(bytes, a + i / kColumns * stride + at));
      const auto y = hn::PromoteTo(shorts, hn::LoadU(bytes, b + i % kColumns * stride + at));
      sums[i] = hn::ReorderWidenMulAccumulate(d, x, y, sums[i], others[i]);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kColumns; ++i) {
    const auto sum = hn::SumOfLanes(d, hn::RearrangeToOddPlusEven(sums[i], others[i]));
    out[i / kColumns * columns + i % kColumns] = static_cast<float>(hn::GetLane(sum));
  }
}

template <size_t kRows>
HWY_INLINE void MultiplyRows(const int8_t* a, const int8_t* b, size_t stride, size_t columns,
                             float* out) {
  size_t j = 0;
  for (; j + 3 <= columns; j += 3)
    MultiplyBlock<kRows, 3>(a, b + j * stride, stride, columns, out + j);
  for (; j < columns; ++j) MultiplyBlock<kRows, 1>(a, b + j * stride, stride, columns, out + j);
}

void MultiplyBytes(const int8_t* a, size_t rows, const int8_t* b, size_t columns, size_t stride,
                   float* out) {
  size_t i = 0;
  for (; i + 3 <= rows; i += 3)
    MultiplyRows<3>(a + i * stride, b, stride, columns, out + i * columns);
  for (; i < rows; ++i) MultiplyRows<1>(a + i * stride, b, stride, columns, out + i * columns);
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(MultiplyBytes);

size_t TextMeaning::stride() const {
  constexpr size_t kWidestStep = 32;
  return (dimensions_ + kWidestStep - 1) / kWidestStep * kWidestStep;
}

bool TextMeaning::AddBytes(Sentence sentence, std::span<const int8_t> values) {
  sentences_.push_back(sentence);
  values_.resize(size() * stride());
  int8_t* row = &values_[values_.size() - stride()];
  std::ranges::copy(values, row);
  float square = 0;
  HWY_DYNAMIC_DISPATCH(MultiplyBytes)(row, 1, row, 1, stride(), &square);
  scales_.push_back(1 / std::sqrt(square));
  return square > 0;
}

void TextMeaning::Add(Sentence sentence, std::span<const float> vector) {
  const auto [lowest, highest] = std::ranges::minmax(vector);
  const float scale = 127 / std::max(-lowest, highest);
  std::vector<int8_t> values(vector.size());
  std::ranges::transform(vector, values.begin(),
                         [scale](float value) { return std::lrint(value * scale); });
  AddBytes(sentence, values);
}

std::optional<TextMeaning> TextMeaning::Decode(std::string_view bytes, size_t dimensions,
                                               size_t text_bytes) {
  TextMeaning meaning(dimensions);
  ByteReader in(bytes);
  const uint64_t count = in.Varint();
  if (dimensions == 0 || count > bytes.size() / dimensions) return std::nullopt;
  meaning.values_.reserve(count * meaning.stride());
  const uint64_t most = std::min<uint64_t>(text_bytes, UINT32_MAX);
  for (uint64_t end = 0; meaning.size() < count;) {
    const uint64_t gap = in.Varint(), size = in.Varint(), tokens = in.Varint();
    const auto values = BytesAs<int8_t>(in.Bytes(dimensions));
    if (!in.ok() || gap > most - end || size > most - end - gap) return std::nullopt;
    end += gap + size;
    const Span span = {static_cast<uint32_t>(end - size), static_cast<uint32_t>(end)};
    if (!meaning.AddBytes({span, static_cast<uint32_t>(tokens)}, values)) return std::nullopt;
  }
  return in.ok() && in.done() ? std::optional(std::move(meaning)) : std::nullopt;
}

std::string TextMeaning::Encode() const {
  std::string bytes;
  PutVarint(bytes, size());
  for (size_t i = 0; i < size(); ++i) {
    PutVarint(bytes, sentences_[i].span.begin - (i == 0 ? 0 : sentences_[i - 1].span.end));
    PutVarint(bytes, sentences_[i].span.size());
    PutVarint(bytes, sentences_[i].tokens);
    bytes += AsBytes(std::span(values_).subspan(i * stride(), dimensions_));
  }
  return bytes;
}

std::vector<float> TextMeaning::Vector(size_t i) const {
  const int8_t* row = &values_[i * stride()];
  std::vector<float> vector(row, row + dimensions_);
  for (float& value : vector) value *= scales_[i];
  return vector;
}

float TextMeaning::Cosine(size_t i, const TextMeaning& other, size_t j) const {
  const int8_t *a = &values_[i * stride()], *b = &other.values_[j * stride()];
  float product = 0;
  HWY_DYNAMIC_DISPATCH(MultiplyBytes)(a, 1, b, 1, stride(), &product);
  return product * (scales_[i] * other.scales_[j]);
}

void TextMeaning::Cosines(Span rows, const TextMeaning& other, std::vector<float>& out) const {
  out.resize(rows.size() * other.size());
  const int8_t *a = values_.data() + rows.begin * stride(), *b = other.values_.data();
  float* product = out.data();
  HWY_DYNAMIC_DISPATCH(MultiplyBytes)(a, rows.size(), b, other.size(), stride(), product);
  for (const float scale : std::span(scales_).subspan(rows.begin, rows.size())) {
    for (const float other_scale : other.scales_) *product++ *= scale * other_scale;
  }
}

}  // namespace nearkin
#endif
