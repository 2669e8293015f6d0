// The number of distinct items in a stream, from its k smallest hashes (Bar-Yossef et al., 2002).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/bytes.h"
#include "core/base/status.h"

namespace nearkin {

// An estimate is off by more than a share `epsilon` with probability at most `delta`.
struct Accuracy {
  static constexpr double kLeastEpsilon = 0.001;
  static constexpr double kMostEpsilon = 0.5;
  static constexpr double kLeastDelta = 1e-12;
  static constexpr double kMostDelta = 0.5;

  double epsilon = 0.01;
  double delta = 0.01;

  bool valid() const {
    return epsilon >= kLeastEpsilon && epsilon <= kMostEpsilon && delta >= kLeastDelta &&
           delta <= kMostDelta;
  }
  bool operator==(const Accuracy&) const = default;
};

struct CountEstimate {
  uint64_t estimate = 0;
  uint64_t low = 0;
  uint64_t high = 0;

  bool exact() const { return low == high; }
  bool operator==(const CountEstimate&) const = default;
};

// Exact below k distinct items. Depends only on the set of items, not on their order or on how
// they were split between merged sketches. Not thread-safe, const calls included.
class BottomK {
 public:
  // `accuracy` must be valid.
  explicit BottomK(Accuracy accuracy = {}, uint64_t seed = 0);

  Accuracy accuracy() const { return accuracy_; }
  uint64_t seed() const { return seed_; }
  size_t k() const { return k_; }
  // Independent samples, whose median is the estimate.
  size_t copies() const { return copies_.size(); }

  void Add(std::span<const uint64_t> hashes);
  CountEstimate Count() const;

  // Both refuse a sketch of another accuracy or seed.
  absl::Status Merge(const BottomK& other);
  // How many items are in both streams. The smaller their share, the wider the bounds.
  absl::StatusOr<CountEstimate> CountShared(const BottomK& other) const;

  void Encode(std::string& out) const;
  static std::optional<BottomK> Decode(ByteReader& in);

 private:
  static constexpr uint64_t kNoLimit = ~uint64_t{0};

  struct Copy {
    uint64_t salt;
    uint64_t limit = kNoLimit;  // The k-th smallest value, once there are k.
    Buffer<uint64_t> values;    // The smallest so far, then newcomers in no order.
    size_t sorted = 0;
    // A cache of values met lately. Common words would otherwise fill `values` with repeats.
    std::vector<uint64_t> recent;
  };

  void Compact(Copy& copy) const;
  absl::Status CheckAlike(const BottomK& other) const;

  Accuracy accuracy_;
  uint64_t seed_;
  double deviations_;  // How many standard deviations a copy may be off.
  size_t k_;
  mutable std::vector<Copy> copies_;
};

}  // namespace nearkin
