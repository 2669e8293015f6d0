// The kept members of a large component, held so that most of them need no exact comparison.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>

#include "core/bitmap_index.h"
#include "query/corpus/dedup/member_reader.h"

namespace nearkin {

// It passes every pair that MemberReader::SimilarityOf() puts at the threshold. Search() is
// thread-safe.
class KeptFilter {
 public:
  struct Query {
    const HeldMember* held;
    uint32_t begin = 0;  // Only ids in [begin, end) are wanted.
    uint32_t end = ~uint32_t{0};
  };
  // Takes a query's place and an id. It may lower that query's `end`.
  using Visit = absl::FunctionRef<void(size_t query, uint32_t id)>;

  virtual ~KeptFilter() = default;

  // Ids must ascend, one by one.
  virtual void Insert(uint32_t id, const HeldMember& held) = 0;
  virtual void Search(std::span<Query> queries, Visit visit) const = 0;
};

BitmapIndex::Set AsBitmapSet(const HeldMember& held);

// For Jaccard and cosine.
std::unique_ptr<KeptFilter> FilterByBitmaps(BitmapIndex bitmaps);
// For containment; see containment.h for `least_shingles`.
std::unique_ptr<KeptFilter> FilterByHolders(double threshold, uint64_t least_shingles);
// For vectors.
std::unique_ptr<KeptFilter> FilterBySketches(SketchFilter filter);

}  // namespace nearkin
