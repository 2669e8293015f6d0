#include "query/corpus/dedup/kept_filter.h"

#include <algorithm>
#include <vector>

#include "core/holder_index.h"
#include "core/vectors/sketch_table.h"
#include "query/corpus/dedup/containment.h"

namespace nearkin {
namespace {

class BitmapFilter : public KeptFilter {
 public:
  explicit BitmapFilter(BitmapIndex bitmaps) : bitmaps_(std::move(bitmaps)) {}

  void Insert(uint32_t id, const HeldMember& held) override {
    bitmaps_.Insert(id, AsBitmapSet(held));
  }

  void Search(std::span<Query> queries, Visit visit) const override {
    std::vector<BitmapIndex::Query> sets;
    sets.reserve(queries.size());
    for (const Query& query : queries)
      sets.push_back({AsBitmapSet(*query.held), query.begin, query.end});
    bitmaps_.Search(sets, [&](size_t query, uint32_t id) {
      visit(query, id);
      sets[query].end = queries[query].end;
    });
  }

 private:
  BitmapIndex bitmaps_;
};

class HolderFilter : public KeptFilter {
 public:
  HolderFilter(double threshold, uint64_t least_shingles)
      : threshold_(threshold), least_shingles_(least_shingles) {}

  void Insert(uint32_t id, const HeldMember& held) override {
    all_.Insert(id, held.set.hashes());
    if (LeastContained(held.mass, threshold_) < least_shingles_)
      small_.Insert(id, held.set.hashes());
  }

  void Search(std::span<Query> queries, Visit visit) const override {
    for (size_t i = 0; i < queries.size(); ++i) {
      const HeldMember& held = *queries[i].held;
      (held.mass < least_shingles_ ? small_ : all_)
          .Search(held.set.hashes(), LeastContained(held.mass, threshold_), queries[i].begin,
                  queries[i].end, [&](uint32_t id) {
                    visit(i, id);
                    return queries[i].end <= id;
                  });
    }
  }

 private:
  double threshold_;
  uint64_t least_shingles_;
  HolderIndex all_;
  // Those that a very short text can match. A stock phrase is in far more.
  HolderIndex small_;
};

class SketchScan : public KeptFilter {
 public:
  explicit SketchScan(SketchFilter filter) : filter_(filter) {}

  void Insert(uint32_t id, const HeldMember& held) override {
    first_id_ = id - sketches_.size();
    sketches_.Add(held.vector->sketch);
  }

  void Search(std::span<Query> queries, Visit visit) const override {
    // The sketches, and the vectors of those that pass, stay in the cache for all the queries.
    constexpr uint32_t kAtOnce = 512;
    const auto place = [&](uint32_t id) { return id - std::min(id, first_id_); };
    uint32_t begin = ~uint32_t{0};
    for (const Query& query : queries) begin = std::min(begin, place(query.begin));
    Buffer<uint32_t> scratch;
    for (; begin < sketches_.size(); begin += kAtOnce) {
      for (size_t i = 0; i < queries.size(); ++i) {
        const Query& query = queries[i];
        for (const uint32_t found : sketches_.Find(
                 query.held->vector->sketch, filter_, std::max(begin, place(query.begin)),
                 std::min(begin + kAtOnce, place(query.end)), scratch)) {
          if (first_id_ + found >= query.end) break;
          visit(i, first_id_ + found);
        }
      }
    }
  }

 private:
  SketchFilter filter_;
  SketchTable sketches_;
  uint32_t first_id_ = 0;
};

}  // namespace

BitmapIndex::Set AsBitmapSet(const HeldMember& held) {
  return {held.set.hashes(), held.mass, held.set.counted() ? held.mass - held.set.size() : 0};
}

std::unique_ptr<KeptFilter> FilterByBitmaps(BitmapIndex bitmaps) {
  return std::make_unique<BitmapFilter>(std::move(bitmaps));
}

std::unique_ptr<KeptFilter> FilterByHolders(double threshold, uint64_t least_shingles) {
  return std::make_unique<HolderFilter>(threshold, least_shingles);
}

std::unique_ptr<KeptFilter> FilterBySketches(SketchFilter filter) {
  return std::make_unique<SketchScan>(filter);
}

}  // namespace nearkin
