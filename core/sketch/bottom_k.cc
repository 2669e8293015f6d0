#include "core/sketch/bottom_k.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/sketch/kernels.h"

namespace nearkin {
namespace {

// One sample is sized by the normal approximation, which is trusted this far into its tail.
// Higher confidence comes from the median of several.
constexpr double kLeastCopyDelta = 0.01;
constexpr size_t kRecentValues = 1 << 14;
constexpr size_t kBatch = 512;

// The z that a standard normal exceeds in size with probability `delta`.
double Deviations(double delta) {
  double low = 0;
  double high = 8;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > delta ? low : high) = middle;
  }
  return high;
}

// The median of 2m - 1 copies fails only if some m of them do: at most C(2m - 1, m) p^m.
size_t CopiesFor(double delta) {
  size_t majority = 1;
  for (double failure = kLeastCopyDelta; failure > delta; ++majority) {
    const auto m = static_cast<double>(majority);
    failure *= kLeastCopyDelta * 2 * (2 * m + 1) / (m + 1);
  }
  return 2 * majority - 1;
}

// A count is never 2^63, but a crafted file can claim so.
uint64_t Whole(double count) { return static_cast<uint64_t>(std::min(std::round(count), 0x1p62)); }

CountEstimate Median(std::vector<CountEstimate> counts) {
  CountEstimate median;
  for (const auto field : {&CountEstimate::estimate, &CountEstimate::low, &CountEstimate::high}) {
    std::ranges::sort(counts, {}, field);
    median.*field = counts[counts.size() / 2].*field;
  }
  return median;
}

double ShareBelow(uint64_t limit) { return (static_cast<double>(limit) + 1) * 0x1p-64; }

}  // namespace

BottomK::BottomK(Accuracy accuracy, uint64_t seed)
    : accuracy_(accuracy),
      seed_(seed),
      deviations_(Deviations(std::max(accuracy.delta, kLeastCopyDelta))),
      // The relative standard error is 1 / sqrt(k - 2); 1 + epsilon allows for the skew.
      k_(3 + Whole(std::pow(deviations_ * (1 + accuracy.epsilon) / accuracy.epsilon, 2))),
      copies_(CopiesFor(accuracy.delta)) {
  Random random(seed);
  for (Copy& copy : copies_) copy.salt = random.Next();
}

void BottomK::Add(std::span<const uint64_t> hashes) {
  std::array<uint64_t, kBatch + kMixPadding> small;
  for (Copy& copy : copies_) {
    if (copy.recent.empty()) {
      // No value can belong in the place after its own, so the cache starts with no hits.
      copy.recent.resize(kRecentValues);
      std::iota(copy.recent.begin(), copy.recent.end(), 1);
    }
    for (size_t at = 0; at < hashes.size(); at += kBatch) {
      const size_t count = MixAndKeepBelow(hashes.subspan(at, std::min(kBatch, hashes.size() - at)),
                                           copy.salt, copy.limit, small.data());
      size_t fresh = 0;
      for (size_t i = 0; i < count; ++i) {
        const uint64_t value = small[i];
        small[fresh] = value;
        fresh += std::exchange(copy.recent[value % kRecentValues], value) != value;
      }
      Append(copy.values, std::span(small).first(fresh));
      if (copy.values.size() >= 2 * k_) Compact(copy);
    }
  }
}

void BottomK::Compact(Copy& copy) const {
  if (copy.sorted == copy.values.size()) return;
  copy.sorted = std::min(SortDistinct(copy.values), k_);
  copy.values.resize(copy.sorted);
  if (copy.sorted == k_) copy.limit = copy.values.back();
}

CountEstimate BottomK::Count() const {
  std::vector<CountEstimate> counts;
  for (Copy& copy : copies_) {
    Compact(copy);
    if (copy.sorted < k_) return {copy.sorted, copy.sorted, copy.sorted};
    const double estimate = static_cast<double>(k_ - 1) / ShareBelow(copy.limit);
    counts.push_back({std::max<uint64_t>(k_, Whole(estimate)),
                      std::max<uint64_t>(k_, Whole(std::floor(estimate / (1 + accuracy_.epsilon)))),
                      std::max<uint64_t>(k_, Whole(estimate / (1 - accuracy_.epsilon))) + 1});
  }
  return Median(std::move(counts));
}

absl::Status BottomK::CheckAlike(const BottomK& other) const {
  if (seed_ != other.seed_) return BadRequest("the sketches have different seeds.");
  if (accuracy_ != other.accuracy_) return BadRequest("the sketches have different accuracies.");
  return absl::OkStatus();
}

absl::Status BottomK::Merge(const BottomK& other) {
  NK_RETURN_IF_ERROR(CheckAlike(other));
  for (size_t i = 0; i < copies_.size(); ++i) {
    Append(copies_[i].values, other.copies_[i].values);
    Compact(copies_[i]);
  }
  return absl::OkStatus();
}

absl::StatusOr<CountEstimate> BottomK::CountShared(const BottomK& other) const {
  NK_RETURN_IF_ERROR(CheckAlike(other));
  std::vector<CountEstimate> counts;
  for (size_t i = 0; i < copies_.size(); ++i) {
    Copy& mine = copies_[i];
    Copy& theirs = other.copies_[i];
    Compact(mine);
    Compact(theirs);
    // Below the lower limit both samples are complete.
    const uint64_t limit = std::min(mine.limit, theirs.limit);
    std::vector<uint64_t> shared;
    std::ranges::set_intersection(mine.values, theirs.values, std::back_inserter(shared));
    std::erase(shared, limit);
    if (limit == kNoLimit) return CountEstimate{shared.size(), shared.size(), shared.size()};
    // The number found is close to Poisson, whose square root has a deviation of a half.
    const auto found = static_cast<double>(shared.size());
    const double least = std::max(0.0, std::sqrt(found) - deviations_ / 2);
    const double most = std::sqrt(found + 1) + deviations_ / 2;
    const double share = ShareBelow(limit);
    counts.push_back({Whole(found / share), Whole(std::max(found, least * least / share)),
                      Whole(most * most / share)});
  }
  CountEstimate shared = Median(std::move(counts));
  const CountEstimate a = Count();
  const CountEstimate b = other.Count();
  shared.estimate = std::min({shared.estimate, a.estimate, b.estimate});
  shared.low = std::min(shared.low, shared.estimate);
  shared.high = std::min({shared.high, a.high, b.high});
  return shared;
}

// float64 epsilon, float64 delta, fixed64 seed, and for each copy a string of ascending fixed64
void BottomK::Encode(std::string& out) const {
  PutFixed(out, accuracy_);
  PutFixed(out, seed_);
  for (Copy& copy : copies_) {
    Compact(copy);
    PutString(out, AsBytes(copy.values));
  }
}

std::optional<BottomK> BottomK::Decode(ByteReader& in) {
  const Accuracy accuracy = {in.Fixed<double>(), in.Fixed<double>()};
  if (!accuracy.valid()) return {};
  BottomK sketch(accuracy, in.Fixed<uint64_t>());
  for (Copy& copy : sketch.copies_) {
    for (ByteReader values(in.String()); !values.done();) {
      copy.values.push_back(values.Fixed<uint64_t>());
      if (!values.ok()) return {};
    }
  }
  if (!in.ok()) return {};
  return sketch;
}

}  // namespace nearkin
