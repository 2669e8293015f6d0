#include "storage/scratch/key_sorter.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>

#include "core/base/bytes.h"

namespace nearkin {
namespace {

constexpr size_t kSmallKeys = 32 << 10;
constexpr size_t kLeastReadKeys = 64;

void Sort(std::span<WideKey> keys) {
  static_assert(sizeof(hwy::uint128_t) == sizeof(WideKey));  // The low half first in both.
  thread_local const hwy::Sorter sorter;
  sorter(reinterpret_cast<hwy::uint128_t*>(keys.data()), keys.size(), hwy::SortAscending());
}

}  // namespace

absl::Status KeySorter::Add(std::span<const WideKey> keys, uint64_t offset) {
  while (!keys.empty()) {
    if (keys_.size() == most_keys_) NK_RETURN_IF_ERROR(Spill());
    const size_t size = keys_.size();
    const size_t count = std::min(keys.size(), most_keys_ - size);
    // Past a small size, takes all its address space at once rather than be copied to grow.
    if (size + count > kSmallKeys) keys_.reserve(most_keys_);
    keys_.resize(size + count);
    for (size_t i = 0; i < count; ++i) keys_[size + i] = keys[i] + offset;
    keys = keys.subspan(count);
  }
  return absl::OkStatus();
}

absl::Status KeySorter::Spill() {
  if (!file_.is_open()) {
    NK_ASSIGN_OR_RETURN(file_, File::CreateTemporary(folder_));
  }
  Sort(keys_);
  NK_RETURN_IF_ERROR(file_.Write(AsBytes(keys_)));
  const uint64_t begin = runs_.empty() ? 0 : runs_.back().end;
  runs_.push_back({begin, begin + keys_.size()});
  keys_.clear();
  return absl::OkStatus();
}

absl::Status KeySorter::Refill() {
  if (std::exchange(reading_, true)) {
    keys_.clear();
  } else if (!runs_.empty()) {
    NK_RETURN_IF_ERROR(Spill());
    keys_ = Buffer<WideKey>();
  }
  next_ = ready_ = 0;
  NK_RETURN_IF_ERROR(TakeFromRuns());
  Sort(keys_);
  ready_ = keys_.size();
  return absl::OkStatus();
}

// Takes every key up to the least of the runs' last held keys, since no unread one is less. Sorting
// those again is faster than a heap.
absl::Status KeySorter::TakeFromRuns() {
  WideKey limit = ~WideKey{0};
  for (Run& run : runs_) {
    const size_t share = std::clamp(most_keys_ / 4 / runs_.size(), kLeastReadKeys, kSmallKeys);
    const size_t size = run.held.size();
    if (size <= share / 2) {
      const size_t count = std::min<uint64_t>(share - size, run.end - run.next);
      run.held.resize(size + count);
      NK_RETURN_IF_ERROR(
          file_.ReadAt(run.next * sizeof(WideKey),
                       {reinterpret_cast<char*>(run.held.data() + size), count * sizeof(WideKey)}));
      run.next += count;
    }
    if (run.next < run.end) limit = std::min(limit, run.held.back());
  }
  for (Run& run : runs_) {
    const auto end = std::upper_bound(run.held.begin(), run.held.end(), limit);
    Append(keys_, std::span(run.held.begin(), end));
    run.held.erase(run.held.begin(), end);
  }
  return absl::OkStatus();
}

}  // namespace nearkin
