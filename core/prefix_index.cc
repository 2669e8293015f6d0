#include "core/prefix_index.h"

#include "core/base/sort.h"

namespace nearkin {

PrefixIndex::PrefixIndex(Measure measure, double threshold, CountMin counts, bool closed)
    : measure_(measure),
      threshold_(threshold * (1 - 1e-5)),  // More than the rounding of any float below.
      counts_(std::move(counts)),
      least_count_(closed ? 2 : 1) {}

size_t PrefixIndex::BytesFor(const ShingleSet& set, Measure measure, double threshold) {
  const double share = set.counted() ? 1 : 1 - LeastSharedShare(measure.metric, threshold);
  const auto entries = static_cast<size_t>(share * static_cast<double>(set.size())) + 1;
  return entries * sizeof(Entry) * 3 / 2 + set.size() * 2 * sizeof(uint32_t);
}

void PrefixIndex::Select(const ShingleSet& set) {
  estimates_.resize(set.size());
  counts_.Estimate(set.hashes(), estimates_);
  // The rarest shingles come first and match nothing, so they need no order among themselves.
  uint64_t rest = set.mass();
  order_.resize(set.size());
  size_t shared = 0;
  for (size_t i = 0; i < set.size(); ++i) {
    const bool alone = estimates_[i] < least_count_;
    order_[shared] = uint64_t{estimates_[i]} << 32 | i;
    shared += !alone;
    rest -= alone * set.weight(i) * set.weight(i);
  }
  order_.resize(shared);

  prefix_.clear();
  const auto mass = static_cast<float>(set.mass());
  const double least_rest = LeastSharedShare(measure_.metric, threshold_) * mass;
  if (static_cast<double>(rest) < least_rest) return;
  SortKeys(order_);
  for (const uint64_t key : order_) {
    if (static_cast<double>(rest) < least_rest) break;
    const auto i = static_cast<uint32_t>(key);
    const auto left = static_cast<float>(rest);
    prefix_.push_back({set.hashes()[i], set.counted() ? mass / left : mass, 0, mass, left});
    rest -= set.weight(i) * set.weight(i);
  }
}

double PrefixIndex::Reach(const Entry& entry) const {
  if (measure_.metric == Metric::kJaccard)
    return entry.rest * (1 + threshold_) / threshold_ - entry.mass;
  const double reach = entry.rest / (threshold_ * threshold_ * entry.mass);
  return measure_.weights == Weights::kCount ? reach : reach * entry.rest;
}

const std::vector<uint64_t>& PrefixIndex::Candidates() {
  candidates_.clear();
  for (const Entry& own : prefix_) {
    const bool sized = measure_.weights == Weights::kBinary;
    const double least = sized ? LeastSharedShare(measure_.metric, threshold_) * own.mass : 0;
    const double most = Reach(own);
    for (auto other = entries_.lower_bound({own.shingle, static_cast<float>(least), 0});
         other != entries_.end() && other->shingle == own.shingle && other->rank <= most; ++other) {
      if (own.rank <= Reach(*other)) candidates_.push_back(other->id);
    }
  }
  candidates_.resize(SortDistinct(candidates_));
  return candidates_;
}

void PrefixIndex::Insert(uint32_t id) {
  for (Entry entry : prefix_) {
    entry.id = id;
    entries_.insert(entry);
  }
}

}  // namespace nearkin
