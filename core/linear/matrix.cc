#include "core/linear/matrix.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/linear/matrix.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, Matrix::kPadding>;

// kRows rows of the product at a time, which hides the latency of each one's chain of additions.
template <size_t kRows>
HWY_INLINE void MultiplyRows(const MatrixView& left, size_t row, const Matrix& right, Matrix& sum) {
  const FloatTag d;
  for (size_t column = 0; column < right.columns(); column += hn::Lanes(d)) {
    hn::Vec<FloatTag> totals[kRows];
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) totals[i] = hn::LoadU(d, &sum[row + i][column]);
    const float* factors = left.data + row * left.row_step;
    for (size_t j = 0; j < left.columns; ++j, factors += left.column_step) {
      const auto values = hn::LoadU(d, &right[j][column]);
#pragma GCC unroll 8
      for (size_t i = 0; i < kRows; ++i) {
        totals[i] = hn::MulAdd(hn::Set(d, factors[i * left.row_step]), values, totals[i]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) hn::StoreU(totals[i], d, &sum[row + i][column]);
  }
}

void MultiplyAddKernel(const MatrixView& left, const Matrix& right, Matrix& sum) {
  size_t row = 0;
  for (; row + 8 <= left.rows; row += 8) MultiplyRows<8>(left, row, right, sum);
  for (; row < left.rows; ++row) MultiplyRows<1>(left, row, right, sum);
}

void AddToKernel(std::span<const float> from, std::span<float> to) {
  const FloatTag d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= from.size(); i += hn::Lanes(d)) {
    hn::StoreU(hn::Add(hn::LoadU(d, &from[i]), hn::LoadU(d, &to[i])), d, &to[i]);
  }
  for (; i < from.size(); ++i) to[i] += from[i];
}

float SquaredDistanceKernel(std::span<const float> a, std::span<const float> b) {
  const FloatTag d;
  auto totals = hn::Zero(d);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= a.size(); i += hn::Lanes(d)) {
    const auto difference = hn::Sub(hn::LoadU(d, &a[i]), hn::LoadU(d, &b[i]));
    totals = hn::MulAdd(difference, difference, totals);
  }
  float total = hn::GetLane(hn::SumOfLanes(d, totals));
  for (; i < a.size(); ++i) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

size_t IndexOfLeastKernel(std::span<const float> values) {
  const hn::CappedTag<float, 4> d;  // There are seldom enough values to fill a wider vector.
  const size_t whole = values.size() - values.size() % hn::Lanes(d);
  auto least = hn::Set(d, values[0]);
  for (size_t i = 0; i < whole; i += hn::Lanes(d)) least = hn::Min(least, hn::LoadU(d, &values[i]));
  for (size_t i = whole; i < values.size(); ++i) least = hn::Min(least, hn::Set(d, values[i]));
  const float wanted = hn::GetLane(hn::MinOfLanes(d, least));
  size_t index = 0;
  for (size_t i = values.size(); i-- > 0;) index = values[i] > wanted ? index : i;
  return index;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {

HWY_EXPORT(MultiplyAddKernel);
HWY_EXPORT(AddToKernel);
HWY_EXPORT(IndexOfLeastKernel);
HWY_EXPORT(SquaredDistanceKernel);

void MultiplyAdd(const MatrixView& left, const Matrix& right, Matrix& sum) {
  HWY_DYNAMIC_DISPATCH(MultiplyAddKernel)(left, right, sum);
}

void AddTo(std::span<const float> from, std::span<float> to) {
  HWY_DYNAMIC_DISPATCH(AddToKernel)(from, to);
}

float SquaredDistance(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(SquaredDistanceKernel)(a, b);
}

size_t IndexOfLeast(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(IndexOfLeastKernel)(values);
}

void Normalize(std::span<float> vector) {
  float squares = 0;
  for (const float value : vector) squares += value * value;
  if (squares == 0) return;
  const float scale = 1 / std::sqrt(squares);
  for (float& value : vector) value *= scale;
}

}  // namespace nearkin
#endif
