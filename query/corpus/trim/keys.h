// What the stages sort, each packed into 128 bits so that it sorts in the order needed.
//
// A position numbers a word of the whole corpus, the references first. One is left unused after
// each record, so no run of positions crosses from one record into the next.
#pragma once

#include <cstdint>

#include "query/corpus/trim/chunker.h"
#include "storage/scratch/key_sorter.h"

namespace nearkin {

inline constexpr int kPositionBits = 44;  // About 100 TB of text.
inline constexpr uint64_t kNoPosition = ~uint64_t{0};

// Bits [shift, shift + count) of a key.
constexpr uint64_t Bits(WideKey key, int shift, int count) {
  return static_cast<uint64_t>(key >> shift) & ((uint64_t{1} << count) - 1);
}
constexpr WideKey Halves(uint64_t high, uint64_t low) { return WideKey{high} << 64 | low; }

// The next three end in a position, and are about the same words if all before it is equal.
constexpr uint64_t PositionOf(WideKey key) { return Bits(key, 0, kPositionBits); }
constexpr WideKey ContentOf(WideKey key) { return key >> kPositionBits; }

// anchor:32 content:46 windows:6 position
struct ChunkKey {
  static WideKey Of(const Chunk& chunk, uint64_t position) {
    return WideKey{chunk.anchor >> 32} << 96 | WideKey{chunk.content >> 18} << 50 |
           uint64_t{chunk.windows} << kPositionBits | position;
  }
  static uint32_t Anchor(WideKey key) { return Bits(key, 96, 32); }
  static uint32_t Windows(WideKey key) { return Bits(key, kPositionBits, 6); }
};

// hash:64 anchor:20 position. A hash alone would meet its like by chance in a terabyte.
inline WideKey WindowKey(uint64_t hash, uint32_t anchor, uint64_t position) {
  return Halves(hash, uint64_t{anchor} << kPositionBits | position);
}

// hash:64 words:19 again:1 position, where `again` says that its document had the line before.
struct LineKey {
  static WideKey Of(uint64_t hash, uint64_t words, bool again, uint64_t position) {
    return Halves(hash, (words << 1 | again) << kPositionBits | position);
  }
  static uint64_t Hash(WideKey key) { return static_cast<uint64_t>(key >> 64); }
  static WideKey Line(WideKey key) { return ContentOf(key) >> 1; }
  static uint32_t Words(WideKey key) { return Bits(key, kPositionBits + 1, 19); }
  static bool Again(WideKey key) { return Bits(key, kPositionBits, 1); }
};

// A chunk that shares its anchor with a chunk of other words, so that its windows must be compared
// one by one. Sorts by position.
struct Suspect {
  static Suspect Of(WideKey key) {
    return {Bits(key, 64, kPositionBits), static_cast<uint32_t>(Bits(key, 32, 32)),
            static_cast<uint32_t>(key)};
  }
  WideKey key() const { return Halves(position, uint64_t{windows} << 32 | anchor); }

  uint64_t position;
  uint32_t windows;
  uint32_t anchor;
};

// The words at `position` are also at `source`, which is earlier. Sorts by position.
struct Copy {
  // What was found to be equal, so far by its hash alone.
  enum class Kind : uint32_t { kWindow, kChunk, kLine };

  static Copy Of(WideKey key) {
    return {Bits(key, 64, kPositionBits), Bits(key, 0, kPositionBits),
            static_cast<uint32_t>(Bits(key, kPositionBits, 16)), Kind(Bits(key, 60, 2))};
  }
  WideKey key() const {
    return Halves(position, (static_cast<uint64_t>(kind) << 16 | words) << kPositionBits | source);
  }
  uint64_t end() const { return position + words; }
  bool is_line() const { return kind == Kind::kLine; }
  // Whether `next`, which begins no earlier, carries on with the same source.
  bool RunsInto(const Copy& next) const {
    return next.position <= end() && next.source - source == next.position - position;
  }

  uint64_t position = 0;
  uint64_t source = 0;
  uint32_t words = 0;
  Kind kind = Kind::kWindow;
};

}  // namespace nearkin
