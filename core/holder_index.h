// An exact search for the sets that contain most of another.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace nearkin {

// Lists the holders of each shingle. A set that holds 80 of a query's 100 shingles is on one of any
// 21 lists, so the 21 shortest are read: for a page of a site those are of its own words, and
// empty. Where even those are long, as with forms filled in from a few choices, the lists are
// counted, and the long ones as bitmaps. Const calls are thread-safe.
class HolderIndex {
 public:
  static constexpr uint32_t kChunk = 1024;  // The ids in one bitmap.

  // An upper bound on the memory that inserting so many shingles takes.
  static size_t BytesFor(size_t shingles) { return 40 * shingles; }

  // Ids must ascend, and be below 2^31. Shingles are distinct.
  void Insert(uint32_t id, std::span<const uint64_t> shingles);
  // Gives `visit`, ascending and until it returns true, the ids in [begin, end) that may hold
  // `least` of the shingles, which is 1 or more. None is missed.
  void Search(std::span<const uint64_t> shingles, size_t least, uint32_t begin, uint32_t end,
              absl::FunctionRef<bool(uint32_t id)> visit) const;

 private:
  struct Bitmap {
    uint32_t chunk;
    std::array<uint8_t, kChunk / 8> bits;
  };
  // Each holder is in one of the two, which ascend.
  struct List {
    uint32_t size = 0;
    uint32_t last = 0;
    std::vector<uint32_t> ids;
    std::vector<Bitmap> bitmaps;
  };
  // What is left of a list.
  struct Holders {
    uint32_t size;
    std::span<const uint32_t> ids;
    std::span<const Bitmap> bitmaps;
  };

  static void Append(List& list, uint32_t id);
  static void VisitHolders(std::span<const Holders> lists, uint32_t begin, uint32_t end,
                           absl::FunctionRef<bool(uint32_t)> visit);
  // Adds the lists' holders in one chunk to its counts, and passes over those before it.
  static void Count(std::span<Holders> lists, uint32_t chunk, std::vector<const uint8_t*>& bitmaps,
                    uint32_t* counts);
  static void VisitCounted(std::span<Holders> lists, size_t least, uint32_t begin, uint32_t end,
                           absl::FunctionRef<bool(uint32_t)> visit);

  // The id of the only holder, or else the complement of a place in lists_.
  absl::flat_hash_map<uint64_t, uint32_t> shingles_;
  std::vector<List> lists_;
  uint32_t end_ = 0;
};

}  // namespace nearkin
