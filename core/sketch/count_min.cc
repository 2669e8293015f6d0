#include "core/sketch/count_min.h"

#include <algorithm>

#include "core/base/hash.h"

namespace nearkin {
namespace {

// Items whose counters are on their way from memory while one is counted.
constexpr size_t kAhead = 64;

// kRows is a constant, so that the loops over rows unroll.
template <size_t kRows, typename Visit>
void VisitCells(std::span<const uint64_t> hashes, const uint64_t* multipliers, size_t width,
                const uint32_t* counters, Visit visit) {
  std::array<std::array<size_t, kRows>, kAhead> ring;
  for (size_t i = 0; i < hashes.size() + kAhead; ++i) {
    std::array<size_t, kRows>& cells = ring[i % kAhead];
    if (i >= kAhead) visit(i - kAhead, cells);
    if (i >= hashes.size()) continue;
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
      cells[row] = row * width + ScaleHash(hashes[i] * multipliers[row], width);
      __builtin_prefetch(counters + cells[row]);
    }
  }
}

template <typename Cells>
uint32_t Least(const uint32_t* counters, const Cells& cells) {
  uint32_t least = CountMin::kSaturated;
#pragma GCC unroll 8
  for (const size_t cell : cells) least = std::min(least, counters[cell]);
  return least;
}

uint32_t OneMore(uint32_t count) { return count + (count != CountMin::kSaturated); }

}  // namespace

CountMin::CountMin(size_t width, int depth, uint64_t seed)
    : width_(std::max<size_t>(width, 1)), depth_(std::clamp(depth, 1, kMaxDepth)), seed_(seed) {
  Random random(seed);
  for (uint64_t& multiplier : multipliers_) multiplier = random.Next() | 1;
  counters_.resize(width_ * depth_);
  std::ranges::fill(counters_, 0);
}

template <typename Visit>
void CountMin::ForEach(std::span<const uint64_t> hashes, Visit visit) const {
  [&]<size_t... kBelow>(std::index_sequence<kBelow...>) {
    ((depth_ == kBelow + 1
          ? VisitCells<kBelow + 1>(hashes, multipliers_.data(), width_, counters_.data(), visit)
          : void()),
     ...);
  }
  (std::make_index_sequence<kMaxDepth>());
}

void CountMin::Add(std::span<const uint64_t> hashes, std::span<uint32_t> estimates) {
  total_ += hashes.size();
  ForEach(hashes, [counters = counters_.data(), estimates](size_t i, const auto& cells) {
#pragma GCC unroll 8
    for (const size_t cell : cells) counters[cell] = OneMore(counters[cell]);
    if (!estimates.empty()) estimates[i] = Least(counters, cells);
  });
}

void CountMin::AddConservatively(std::span<const uint64_t> hashes, std::span<uint32_t> estimates) {
  total_ += hashes.size();
  ForEach(hashes, [counters = counters_.data(), estimates](size_t i, const auto& cells) {
    const uint32_t count = OneMore(Least(counters, cells));
#pragma GCC unroll 8
    for (const size_t cell : cells) counters[cell] = std::max(counters[cell], count);
    if (!estimates.empty()) estimates[i] = count;
  });
}

void CountMin::Estimate(std::span<const uint64_t> hashes, std::span<uint32_t> out) const {
  ForEach(hashes, [counters = counters_.data(), out](size_t i, const auto& cells) {
    out[i] = Least(counters, cells);
  });
}

uint32_t CountMin::Estimate(uint64_t hash) const {
  uint32_t count = 0;
  Estimate({&hash, 1}, {&count, 1});
  return count;
}

absl::Status CountMin::Merge(const CountMin& other) {
  if (seed_ != other.seed_) return BadRequest("the count-min sketches have different seeds.");
  if (width_ != other.width_ || depth_ != other.depth_) {
    return BadRequest("the count-min sketches have different sizes.");
  }
  for (size_t i = 0; i < counters_.size(); ++i) {
    counters_[i] += std::min(other.counters_[i], kSaturated - counters_[i]);
  }
  total_ += other.total_;
  return absl::OkStatus();
}

// varint width, varint depth, fixed64 seed, varint total, an unused byte, a varint a counter
void CountMin::Encode(std::string& out) const {
  PutVarint(out, width_);
  PutVarint(out, depth_);
  PutFixed(out, seed_);
  PutVarint(out, total_);
  PutFixed<uint8_t>(out, 0);
  for (const uint32_t counter : counters_) PutVarint(out, counter);
}

std::optional<CountMin> CountMin::Decode(ByteReader& in) {
  const uint64_t width = in.Varint();
  const uint64_t depth = in.Varint();
  if (depth < 1 || depth > kMaxDepth || width < 1 || width > in.rest().size() / depth) return {};
  CountMin sketch(width, static_cast<int>(depth), in.Fixed<uint64_t>());
  sketch.total_ = in.Varint();
  in.Fixed<uint8_t>();
  for (uint32_t& counter : sketch.counters_) counter = in.Varint();
  if (!in.ok()) return {};
  return sketch;
}

}  // namespace nearkin
