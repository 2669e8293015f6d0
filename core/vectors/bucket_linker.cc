#include "core/vectors/bucket_linker.h"

#include <utility>

#include "core/base/union_find.h"

namespace nearkin {
namespace {

// A sketch that meets so many loose ones is part of a crowd.
constexpr size_t kCrowd = 32;

}  // namespace

void BucketLinker::Clear() {
  ids_.clear();
  parents_.clear();
  loose_.sketches.Clear();
  loose_.places.clear();
  crowds_.clear();
  overflowed_ = false;
}

void BucketLinker::Join(uint32_t later, uint32_t earlier, Link link) {
  const auto [low, high] = std::minmax({FindRoot(parents_, later), FindRoot(parents_, earlier)});
  if (low == high) return;
  parents_[high] = low;
  link(ids_[later], ids_[earlier]);
}

void BucketLinker::Add(uint64_t id, const VectorSketch& sketch, Link link) {
  if (ids_.size() == kMostHeld) {
    if (!std::exchange(overflowed_, true)) {
      for (uint32_t place = 1; place < kMostHeld; ++place) Join(place, 0, link);
    }
    return link(id, ids_[0]);
  }
  const uint32_t place = ids_.size();
  ids_.push_back(id);
  parents_.push_back(place);
  const auto met = loose_.sketches.Find(sketch, filter_, 0, place, scratch_);
  for (const uint32_t other : met) Join(place, loose_.places[other], link);
  const bool crowded = met.size() >= kCrowd;

  Shelf* home = crowded ? nullptr : &loose_;
  for (Shelf& crowd : crowds_) {
    if (FindRoot(parents_, crowd.places[0]) != FindRoot(parents_, place)) {
      if (crowd.sketches.Find(sketch, filter_, 0, place, scratch_).empty()) continue;
      Join(place, crowd.places[0], link);
    }
    if (home == nullptr) home = &crowd;
  }
  if (home == nullptr) home = &crowds_.emplace_back();
  home->sketches.Add(sketch);
  home->places.push_back(place);
}

}  // namespace nearkin
