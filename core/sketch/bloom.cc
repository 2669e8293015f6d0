#include "core/sketch/bloom.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/base/hash.h"
#include "core/sketch/kernels.h"

namespace nearkin {
namespace {

constexpr size_t kBlockBytes = kBloomWords * sizeof(uint64_t);
constexpr size_t kCounterBits = 4;
constexpr uint64_t kFull = 15;
// More items in a block than this would set nearly all its bits.
constexpr double kMostLoad = 256;

// The chance of a false hit in one table whose blocks hold a Poisson number of items.
double TableFalsePositive(double load) {
  double rate = 0;
  double chance = std::exp(-load);
  double clear = 1;
  for (int items = 1; items < 2 * load + 60; ++items) {
    chance *= load / items;
    clear *= 63.0 / 64;
    rate += chance * std::pow(1 - clear, kBloomWords);
  }
  return rate;
}

// A bit for each of sixteen counters, set unless the counter is 0.
uint64_t UsedBits(uint64_t counters) {
  uint64_t bits = counters | counters >> 2;
  bits = (bits | bits >> 1) & 0x1111111111111111;
  bits = (bits | bits >> 3) & 0x0303030303030303;
  bits = (bits | bits >> 6) & 0x000F000F000F000F;
  return (bits * 0x0001001001001000) >> 48;
}

}  // namespace

BloomShape BloomShape::For(uint64_t items, double false_positive) {
  BloomShape best;
  for (size_t tables = 1; tables <= kMaxTables; ++tables) {
    double low = 1e-6;
    double high = kMostLoad;
    for (int step = 0; step < 24; ++step) {
      const double load = std::sqrt(low * high);
      (std::pow(TableFalsePositive(load), tables) <= false_positive ? low : high) = load;
    }
    const size_t blocks = 1 + static_cast<size_t>(static_cast<double>(items) / low);
    if (tables == 1 || tables * blocks < best.tables * best.blocks) best = {tables, blocks};
  }
  return best;
}

BloomFilter::BloomFilter(BloomShape shape, bool counting, uint64_t seed)
    : shape_(shape),
      seed_(seed),
      words_(shape.tables * shape.blocks * kBloomWords),
      counters_(counting ? words_.size() * kCounterBits : 0) {
  std::ranges::fill(words_, 0);
  std::ranges::fill(counters_, 0);
}

uint64_t BloomFilter::Salt(size_t table) const { return Mix(Mix(seed_) + table + 1); }

template <bool kUp>
void BloomFilter::StepCounters(std::span<const uint64_t> hashes) {
  constexpr size_t kAhead = 32;
  std::array<BloomProbe, kAhead> ring;
  for (size_t table = 0; table < shape_.tables; ++table) {
    const uint64_t salt = Salt(table);
    uint64_t* const words = &words_[table * table_words()];
    uint64_t* const counters = &counters_[table * table_words() * kCounterBits];
    for (size_t i = 0; i < hashes.size() + kAhead; ++i) {
      BloomProbe& probe = ring[i % kAhead];
      if (i >= kAhead) {
#pragma GCC unroll 8
        for (size_t word = 0; word < kBloomWords; ++word) {
          const uint64_t bit = probe.bit(word);
          uint64_t& group = counters[(probe.first_word + word) * kCounterBits + bit / 16];
          const uint64_t shift = bit % 16 * kCounterBits;
          const uint64_t count = (group >> shift) & kFull;
          if constexpr (kUp) {
            group += uint64_t{count != kFull} << shift;
          } else {
            group -= uint64_t{count != kFull && count != 0} << shift;
            words[probe.first_word + word] &= ~(uint64_t{count == 1} << bit);
          }
        }
      }
      if (i >= hashes.size()) continue;
      probe = BloomProbe(hashes[i], salt, shape_.blocks);
      for (size_t line = 0; line < kCounterBits; ++line) {
        __builtin_prefetch(&counters[probe.first_word * kCounterBits + line * kBloomWords]);
      }
      if constexpr (!kUp) __builtin_prefetch(&words[probe.first_word]);
    }
  }
}

void BloomFilter::Add(std::span<const uint64_t> hashes) {
  for (size_t table = 0; table < shape_.tables; ++table) {
    SetBloomBits(hashes, Salt(table), {&words_[table * table_words()], table_words()});
  }
  if (counting()) StepCounters<true>(hashes);
}

void BloomFilter::Remove(std::span<const uint64_t> hashes) {
  if (counting()) StepCounters<false>(hashes);
}

void BloomFilter::Contains(std::span<const uint64_t> hashes, std::span<uint8_t> found) const {
  std::ranges::fill(found, 1);
  for (size_t table = 0; table < shape_.tables; ++table) {
    TestBloomBits(hashes, Salt(table), {&words_[table * table_words()], table_words()},
                  found.data());
  }
}

double BloomFilter::FalsePositive() const {
  double rate = 1;
  const uint64_t* word = words_.data();
  for (size_t table = 0; table < shape_.tables; ++table) {
    double hits = 0;
    for (size_t block = 0; block < shape_.blocks; ++block) {
      uint64_t patterns = 1;
      for (size_t i = 0; i < kBloomWords; ++i) patterns *= std::popcount(*word++);
      hits += static_cast<double>(patterns) * 0x1p-48;
    }
    rate *= hits / static_cast<double>(shape_.blocks);
  }
  return rate;
}

uint64_t BloomFilter::EstimateItems() const {
  uint64_t clear = 0;
  for (const uint64_t word : words_) clear += std::popcount(~word);
  const double share =
      static_cast<double>(std::max<uint64_t>(clear, 1)) / static_cast<double>(64 * words_.size());
  return std::llround(-std::log(share) * static_cast<double>(64 * shape_.blocks));
}

// varint tables, varint blocks, fixed64 seed, byte counting, then the counters or else the bits
void BloomFilter::Encode(std::string& out) const {
  PutVarint(out, shape_.tables);
  PutVarint(out, shape_.blocks);
  PutFixed(out, seed_);
  PutFixed<uint8_t>(out, counting());
  out.append(AsBytes(counting() ? counters_ : words_));
}

std::optional<BloomFilter> BloomFilter::Decode(ByteReader& in) {
  const BloomShape shape = {in.Varint(), in.Varint()};
  const auto seed = in.Fixed<uint64_t>();
  const bool counting = in.Fixed<uint8_t>() != 0;
  const size_t block_bytes = kBlockBytes * (counting ? kCounterBits : 1);
  if (shape.tables < 1 || shape.tables > BloomShape::kMaxTables || shape.blocks < 1 ||
      shape.blocks > in.rest().size() / block_bytes / shape.tables) {
    return {};
  }
  BloomFilter filter(shape, counting, seed);
  const std::string_view bytes = in.Bytes(shape.tables * shape.blocks * block_bytes);
  std::memcpy((counting ? filter.counters_ : filter.words_).data(), bytes.data(), bytes.size());
  for (size_t i = 0; i < filter.counters_.size(); ++i) {
    filter.words_[i / kCounterBits] |= UsedBits(filter.counters_[i]) << (i % kCounterBits * 16);
  }
  return filter;
}

}  // namespace nearkin
