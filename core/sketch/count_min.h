// Counts of many items in fixed memory (Cormode and Muthukrishnan, 2005).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/base/buffer.h"
#include "core/base/bytes.h"
#include "core/base/status.h"

namespace nearkin {

// `depth` rows of `width` counters. An estimate is never below the true count, and exceeds it by
// more than e * total() / width with probability at most e^-depth. Counters stick at kSaturated.
// Const calls are thread-safe.
class CountMin {
 public:
  static constexpr int kMaxDepth = 8;
  static constexpr uint32_t kSaturated = ~uint32_t{0};

  // `width` is at least 1, and `depth` from 1 to kMaxDepth.
  CountMin(size_t width, int depth, uint64_t seed = 0);

  size_t width() const { return width_; }
  int depth() const { return depth_; }
  uint64_t seed() const { return seed_; }
  // How many items were counted.
  uint64_t total() const { return total_; }

  // Counts each hash once more. Order does not matter, and merged shards equal one pass. Writes
  // each new estimate to `estimates`, unless that is empty.
  void Add(std::span<const uint64_t> hashes, std::span<uint32_t> estimates = {});
  // Raises only an item's smallest counters, which is far more accurate but depends on order.
  void AddConservatively(std::span<const uint64_t> hashes, std::span<uint32_t> estimates = {});

  // `out` is as long as `hashes`.
  void Estimate(std::span<const uint64_t> hashes, std::span<uint32_t> out) const;
  uint32_t Estimate(uint64_t hash) const;

  // Refuses a sketch of another shape or seed.
  absl::Status Merge(const CountMin& other);

  // Row after row.
  std::span<const uint32_t> counters() const { return counters_; }

  void Encode(std::string& out) const;
  static std::optional<CountMin> Decode(ByteReader& in);

 private:
  // Calls visit(i, cells) for each hash, with the places of its counters fetched ahead.
  template <typename Visit>
  void ForEach(std::span<const uint64_t> hashes, Visit visit) const;

  size_t width_;
  int depth_;
  uint64_t seed_;
  uint64_t total_ = 0;
  std::array<uint64_t, kMaxDepth> multipliers_{};
  Buffer<uint32_t> counters_;
};

}  // namespace nearkin
