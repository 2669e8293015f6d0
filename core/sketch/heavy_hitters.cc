#include "core/sketch/heavy_hitters.h"

#include <algorithm>
#include <tuple>

#include "core/base/hash.h"

namespace nearkin {
namespace {

uint32_t Saturate(uint64_t count) { return std::min<uint64_t>(count, CountMin::kSaturated); }

}  // namespace

void HeavyHitters::Add(std::span<const uint64_t> hashes, std::vector<uint32_t>& noticed) {
  estimates_.resize(hashes.size());
  if (update_ == CountUpdate::kConservative) {
    counts_.AddConservatively(hashes, estimates_);
  } else {
    counts_.Add(hashes, estimates_);
  }
  for (uint32_t i = 0; i < hashes.size(); ++i) {
    if (estimates_[i] <= floor_) continue;
    Entry& entry = table_.try_emplace(hashes[i], Entry{0, 0, arrivals_++}).first->second;
    entry.estimate = estimates_[i];
    entry.seen = Saturate(entry.seen + uint64_t{1});
    if (entry.seen == 2 || (entry.seen == 1 && floor_ == 0)) {
      entry.noticed = true;
      noticed.push_back(i);
    }
    if (table_.size() >= 2 * capacity_) Prune();
  }
}

bool HeavyHitters::Noticed(uint64_t hash) const {
  const auto found = table_.find(hash);
  return found != table_.end() && found->second.noticed;
}

void HeavyHitters::Prune() {
  if (table_.size() <= capacity_) return;
  std::vector<std::pair<uint64_t, Entry>> entries(table_.begin(), table_.end());
  const auto first_out = entries.begin() + static_cast<ptrdiff_t>(capacity_);
  std::nth_element(entries.begin(), first_out, entries.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second.estimate, a.second.arrival, a.first) <
           std::tie(a.second.estimate, b.second.arrival, b.first);
  });
  floor_ = std::max(floor_, first_out->second.estimate);
  table_.clear();
  table_.reserve(entries.size());
  table_.insert(entries.begin(), first_out);
}

absl::Status HeavyHitters::Merge(const HeavyHitters& other) {
  NK_RETURN_IF_ERROR(counts_.Merge(other.counts_));
  for (const auto& [hash, theirs] : other.table_) {
    Entry& mine = table_.try_emplace(hash, Entry{0, 0, arrivals_ + theirs.arrival}).first->second;
    mine.seen = Saturate(uint64_t{mine.seen} + theirs.seen);
    mine.noticed = mine.noticed || theirs.noticed;
  }
  for (auto& [hash, entry] : table_) entry.estimate = counts_.Estimate(hash);
  arrivals_ += other.arrivals_;
  floor_ = Saturate(uint64_t{floor_} + other.floor_);
  if (table_.size() >= 2 * capacity_) Prune();
  return absl::OkStatus();
}

std::vector<HeavyHitters::Item> HeavyHitters::Items() const {
  std::vector<Item> items;
  items.reserve(table_.size());
  for (const auto& [hash, entry] : table_) {
    // An occurrence goes unseen only while the item's count is at most the floor.
    const uint64_t high = std::min<uint64_t>(counts_.Estimate(hash), uint64_t{entry.seen} + floor_);
    items.push_back({hash, entry.seen, high});
  }
  std::ranges::sort(items, {}, &Item::hash);
  return items;
}

uint32_t HeavyHitters::Noise() const {
  constexpr size_t kProbes = 1000;
  Random random(~counts_.seed());
  std::vector<uint64_t> absent(kProbes);
  for (uint64_t& hash : absent) hash = random.Next();
  std::vector<uint32_t> estimates(kProbes);
  counts_.Estimate(absent, estimates);
  std::ranges::sort(estimates);
  return estimates[kProbes * 99 / 100];
}

// count-min, byte update, varint capacity, floor, arrivals and size, then for each item by hash:
// fixed64 hash, varint estimate, seen and arrival, byte noticed
void HeavyHitters::Encode(std::string& out) const {
  counts_.Encode(out);
  PutFixed(out, update_);
  for (const uint64_t number : {capacity_, size_t{floor_}, arrivals_, table_.size()}) {
    PutVarint(out, number);
  }
  for (const Item& item : Items()) {
    const Entry& entry = table_.at(item.hash);
    PutFixed(out, item.hash);
    PutVarint(out, entry.estimate);
    PutVarint(out, entry.seen);
    PutVarint(out, entry.arrival);
    PutFixed<uint8_t>(out, entry.noticed);
  }
}

std::optional<HeavyHitters> HeavyHitters::Decode(ByteReader& in) {
  std::optional<CountMin> counts = CountMin::Decode(in);
  const auto update = in.Fixed<CountUpdate>();
  if (!counts || update > CountUpdate::kPlain) return {};
  HeavyHitters hitters(*std::move(counts), update, in.Varint());
  hitters.floor_ = Saturate(in.Varint());
  hitters.arrivals_ = in.Varint();
  for (uint64_t left = in.Varint(); left > 0 && in.ok(); --left) {
    const auto hash = in.Fixed<uint64_t>();
    hitters.table_[hash] = {Saturate(in.Varint()), Saturate(in.Varint()), in.Varint(),
                            in.Fixed<uint8_t>() != 0};
  }
  if (!in.ok()) return {};
  return hitters;
}

}  // namespace nearkin
