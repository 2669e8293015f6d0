// The commonest items of a stream: a count-min sketch, and a table of those that it ranks highest.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/sketch/count_min.h"

namespace nearkin {

enum class CountUpdate : uint8_t { kConservative, kPlain };

// Every item counted more than floor() times is in the table. The result depends on the order of
// the stream, but not on how it is cut into calls.
class HeavyHitters {
 public:
  // The true count lies in [low, high] for certain.
  struct Item {
    uint64_t hash;
    uint64_t low;   // How often it was seen while in the table.
    uint64_t high;  // From the sketch.
  };

  // The table holds up to twice `capacity` items.
  HeavyHitters(CountMin counts, CountUpdate update, size_t capacity)
      : counts_(std::move(counts)), update_(update), capacity_(capacity) {}

  const CountMin& counts() const { return counts_; }
  CountUpdate update() const { return update_; }
  uint32_t floor() const { return floor_; }
  bool Holds(uint64_t hash) const { return table_.contains(hash); }
  // Whether it is in the table, and has been noticed since it last came in.
  bool Noticed(uint64_t hash) const;

  // Appends to `noticed` the index of each hash that proves worth describing: it has now been seen
  // twice in the table, or once while the table has room for everything.
  void Add(std::span<const uint64_t> hashes, std::vector<uint32_t>& noticed);
  // Refuses a sketch of another size or seed.
  absl::Status Merge(const HeavyHitters& other);

  // The table, by hash.
  std::vector<Item> Items() const;
  // What collisions can add to an estimate: 99% of absent items get no more than this.
  uint32_t Noise() const;

  void Encode(std::string& out) const;
  static std::optional<HeavyHitters> Decode(ByteReader& in);

 private:
  struct Entry {
    uint32_t estimate;  // When it was last seen.
    uint32_t seen;
    // Among equals the earliest stay, so that a long repeated text is kept as one piece.
    uint64_t arrival;
    bool noticed;
  };

  void Prune();

  CountMin counts_;
  CountUpdate update_;
  size_t capacity_;
  uint32_t floor_ = 0;
  uint64_t arrivals_ = 0;
  absl::flat_hash_map<uint64_t, Entry> table_;
  Buffer<uint32_t> estimates_;
};

}  // namespace nearkin
