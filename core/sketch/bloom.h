// Set membership with false positives and no false negatives.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/base/buffer.h"
#include "core/base/bytes.h"

namespace nearkin {

// A partitioned Bloom filter: each hash function has bits of its own. Eight of them share a cache
// line, so that an item costs one memory access; low rates use several such `tables`.
struct BloomShape {
  static constexpr size_t kMaxTables = 6;

  // The smallest shape whose expected rate with `items` is at most `false_positive`.
  static BloomShape For(uint64_t items, double false_positive);

  size_t tables = 1;
  size_t blocks = 1;  // In each table, of 512 bits.
};

// Const calls are thread-safe.
class BloomFilter {
 public:
  // With `counting`, each bit has a four-bit counter beside it, which allows Remove().
  BloomFilter(BloomShape shape, bool counting, uint64_t seed = 0);

  bool counting() const { return !counters_.empty(); }
  size_t stored_bytes() const { return AsBytes(counting() ? counters_ : words_).size(); }

  void Add(std::span<const uint64_t> hashes);
  // Undoes an Add() of the same hashes; removing anything else would lose other items. A counter
  // that has ever been full stays full, so what is removed may still be found.
  void Remove(std::span<const uint64_t> hashes);
  // Sets found[i] to 1 or 0.
  void Contains(std::span<const uint64_t> hashes, std::span<uint8_t> found) const;

  // From the bits as they stand.
  double FalsePositive() const;
  uint64_t EstimateItems() const;

  void Encode(std::string& out) const;
  static std::optional<BloomFilter> Decode(ByteReader& in);

 private:
  size_t table_words() const { return words_.size() / shape_.tables; }
  uint64_t Salt(size_t table) const;
  template <bool kUp>
  void StepCounters(std::span<const uint64_t> hashes);

  BloomShape shape_;
  uint64_t seed_;
  Buffer<uint64_t> words_;
  Buffer<uint64_t> counters_;  // Sixteen a word, lowest first, in the order of the bits.
};

}  // namespace nearkin
