// An exact similarity search among sets, by prefix, size and position filters (Chaudhuri, Ganti and
// Kaushik, 2006; Xiao and others, 2008). With shingles taken rarest first, two sets at the
// threshold must share one near the start of both, and pages that share only a template never do.
#pragma once

#include <absl/container/btree_set.h>

#include <cstdint>
#include <vector>

#include "core/similarity.h"
#include "core/sketch/count_min.h"

namespace nearkin {

// For Jaccard and cosine. Not thread-safe.
class PrefixIndex {
 public:
  // `counts` gives the order, and must have counted every set that is inserted. If it has also
  // counted every set that is selected, `closed` lets shingles that occur once be ignored.
  PrefixIndex(Measure measure, double threshold, CountMin counts, bool closed);

  // Makes `set` the one that the next two calls are about.
  void Select(const ShingleSet& set);
  // In ascending order, the inserted sets that may reach the threshold with it. None is missed.
  const std::vector<uint64_t>& Candidates();
  void Insert(uint32_t id);

  // An upper bound on the memory that inserting a set takes, with its share of the counts.
  static size_t BytesFor(const ShingleSet& set, Measure measure, double threshold);

 private:
  struct Entry {
    uint64_t shingle;
    // A shingle's entries are in the order in which they stop being able to match.
    float rank;
    uint32_t id;
    float mass;
    float rest;  // The mass from this shingle on.

    bool operator<(const Entry& other) const {
      if (shingle != other.shingle) return shingle < other.shingle;
      return rank != other.rank ? rank < other.rank : id < other.id;
    }
  };

  // The greatest rank, or with binary weights the greatest mass, that can match a set from `entry`
  // on.
  double Reach(const Entry& entry) const;

  Measure measure_;
  double threshold_;
  CountMin counts_;
  uint32_t least_count_;
  absl::btree_set<Entry> entries_;

  std::vector<Entry> prefix_;
  std::vector<uint32_t> estimates_;
  std::vector<uint64_t> order_;
  std::vector<uint64_t> candidates_;
};

}  // namespace nearkin
