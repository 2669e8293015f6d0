#include "core/vectors/dense_vector.h"

#include <algorithm>
#include <cmath>

#include "core/vectors/kernels.h"

namespace nearkin {

void DenseVector::Assign(std::string_view bytes) {
  values_.resize(bytes.size() / sizeof(float));
  std::copy_n(bytes.data(), values_.size() * sizeof(float),
              reinterpret_cast<char*>(values_.data()));
  length_ = std::sqrt(Dot(values_, values_));
}

absl::Status DenseVector::Check(size_t dimensions) const {
  if (values_.size() != dimensions)
    return BadRequest("the vector has {} numbers, and not {}.", values_.size(), dimensions);
  if (!std::isfinite(length_)) return BadRequest("the vector holds NaN, or too large a number.");
  if (length_ == 0) return BadRequest("the vector is all zeros, which has no direction.");
  return absl::OkStatus();
}

double DenseVector::Cosine(const DenseVector& other) const {
  constexpr double kDecimals = 1e12;
  const double cosine = Dot(values_, other.values_) / (length_ * other.length_);
  return std::min(1.0, std::rint(cosine * kDecimals) / kDecimals);
}

}  // namespace nearkin
