#include "core/similarity.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/base/sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/similarity.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Compares a vector of `a` with every element of a block of `b`, then moves past whichever ends
// lower. Stops, leaving `i` and `j`, when either has less than a block left.
uint64_t CountSharedKernel(std::span<const uint64_t> a, std::span<const uint64_t> b, size_t* i,
                           size_t* j) {
  const hn::CappedTag<uint64_t, 8> d;
  const size_t lanes = hn::Lanes(d);
  uint64_t shared = 0;
  size_t x = 0;
  size_t y = 0;
  while (x + lanes <= a.size() && y + lanes <= b.size()) {
    const auto block = hn::LoadU(d, &a[x]);
    auto found = hn::Eq(block, hn::Set(d, b[y]));
#pragma GCC unroll 8
    for (size_t k = 1; k < lanes; ++k) found = hn::Or(found, hn::Eq(block, hn::Set(d, b[y + k])));
    shared += hn::CountTrue(d, found);
    const uint64_t last_a = a[x + lanes - 1];
    const uint64_t last_b = b[y + lanes - 1];
    x += lanes * (last_a <= last_b);
    y += lanes * (last_b <= last_a);
  }
  *i = x;
  *j = y;
  return shared;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {
namespace {

// Sums weight(i, j) over the places where a[i] is b[j].
uint64_t SumShared(std::span<const uint64_t> a, std::span<const uint64_t> b, auto weight) {
  uint64_t sum = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const uint64_t x = a[i];
    const uint64_t y = b[j];
    sum += (x == y) * weight(i, j);
    i += x <= y;
    j += y <= x;
  }
  return sum;
}

}  // namespace

HWY_EXPORT(CountSharedKernel);

std::string_view Name(Metric metric) {
  constexpr std::string_view kNames[] = {"jaccard", "cosine", "containment"};
  return kNames[static_cast<int>(metric)];
}

std::string_view Name(Weights weights) { return weights == Weights::kCount ? "count" : "binary"; }

absl::Status Validate(Measure measure, double threshold) {
  if (measure.weights == Weights::kCount && measure.metric != Metric::kCosine) {
    return BadRequest("`weights=count` applies to cosine only. Add `metric=cosine`.");
  }
  if (!(threshold > 0 && threshold <= 1)) {
    return BadRequest("`threshold` is {}, but must be above 0 and at most 1, such as 0.8.",
                      threshold);
  }
  return absl::OkStatus();
}

void ShingleSet::Assign(std::span<const uint64_t> shingles, Weights weights) {
  hashes_.assign(shingles.begin(), shingles.end());
  counts_.clear();
  if (weights == Weights::kBinary) {
    hashes_.resize(SortDistinct(hashes_));
    mass_ = hashes_.size();
    return;
  }
  SortKeys(hashes_);
  mass_ = 0;
  for (size_t begin = 0, end = 0; begin < hashes_.size(); begin = end) {
    while (end < hashes_.size() && hashes_[end] == hashes_[begin]) ++end;
    hashes_[counts_.size()] = hashes_[begin];
    counts_.push_back(end - begin);
    mass_ += (end - begin) * (end - begin);
  }
  hashes_.resize(counts_.size());
}

uint64_t CountShared(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  // A sentence against a book.
  if (constexpr size_t kFarLarger = 128; a.size() * kFarLarger < b.size()) {
    return std::ranges::count_if(a, [&](uint64_t x) { return std::ranges::binary_search(b, x); });
  }
  size_t i = 0;
  size_t j = 0;
  const uint64_t shared = HWY_DYNAMIC_DISPATCH(CountSharedKernel)(a, b, &i, &j);
  return shared + SumShared(a.subspan(i), b.subspan(j), [](size_t, size_t) { return 1; });
}

void SymmetricDifference(std::span<const uint64_t> a, std::span<const uint64_t> b,
                         std::vector<uint64_t>& out) {
  // Without branches, which hashes would defeat.
  out.resize(a.size() + b.size());
  size_t i = 0, j = 0, count = 0;
  while (i < a.size() && j < b.size()) {
    const uint64_t x = a[i], y = b[j];
    out[count] = std::min(x, y);
    count += x != y;
    i += x <= y;
    j += y <= x;
  }
  const std::span<const uint64_t> rest = i < a.size() ? a.subspan(i) : b.subspan(j);
  out.erase(std::ranges::copy(rest, out.begin() + static_cast<ptrdiff_t>(count)).out, out.end());
}

uint64_t Overlap(const ShingleSet& a, const ShingleSet& b) {
  if (!a.counted()) return CountShared(a.hashes(), b.hashes());
  return SumShared(a.hashes(), b.hashes(),
                   [&](size_t i, size_t j) { return a.weight(i) * b.weight(j); });
}

double Similarity(Metric metric, uint64_t overlap, uint64_t mass_a, uint64_t mass_b) {
  if (overlap == 0) return 0;
  const auto shared = static_cast<double>(overlap);
  const auto a = static_cast<double>(mass_a);
  const auto b = static_cast<double>(mass_b);
  if (metric == Metric::kCosine) return std::min(1.0, shared / std::sqrt(a * b));
  return shared / (metric == Metric::kJaccard ? a + b - shared : a);
}

double LeastSharedShare(Metric metric, double threshold) {
  return metric == Metric::kCosine ? threshold * threshold : threshold;
}

}  // namespace nearkin
#endif
