// Connects the sketches of one bucket that pass the filter with one another.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <vector>

#include "core/vectors/sketch_table.h"

namespace nearkin {

// Each sketch is compared with those before it, and is linked to one of each set that it meets, so
// there are fewer links than sketches. The later members of a crowd of near-copies are kept apart
// and are passed over by their own kin, so that a crowd costs no more than its size.
// Not thread-safe.
class BucketLinker {
 public:
  // So many are held. Those of a larger bucket are all linked, whatever their sketches.
  static constexpr size_t kMostHeld = 1 << 16;

  using Link = absl::FunctionRef<void(uint64_t later, uint64_t earlier)>;

  explicit BucketLinker(SketchFilter filter) : filter_(filter) {}

  // Starts another bucket.
  void Clear();
  void Add(uint64_t id, const VectorSketch& sketch, Link link);

 private:
  struct Shelf {
    SketchTable sketches;
    std::vector<uint32_t> places;  // In ids_.
  };

  void Join(uint32_t later, uint32_t earlier, Link link);

  SketchFilter filter_;
  std::vector<uint64_t> ids_;
  std::vector<uint64_t> parents_;
  Shelf loose_;
  std::vector<Shelf> crowds_;  // All of one shelf are in one set.
  bool overflowed_ = false;
  Buffer<uint32_t> scratch_;
};

}  // namespace nearkin
