#include "core/holder_index.h"

#include <algorithm>
#include <functional>

#include "core/base/sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/holder_index.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearkin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Adds to each of a chunk's counts the bitmaps that have its bit.
void CountBitmapsKernel(std::span<const uint8_t* const> bitmaps, uint32_t* counts) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  for (const uint8_t* bits : bitmaps) {
    for (size_t i = 0; i < HolderIndex::kChunk; ++i) counts[i] += bits[i / 8] >> i % 8 & 1;
  }
#else
  constexpr size_t kVectors = 8;
  constexpr size_t kMostInByte = 255;
  const hn::CappedTag<uint8_t, 64> d;
  const hn::CappedTag<uint32_t, 16> wide;
  const hn::Rebind<uint8_t, decltype(wide)> narrow;
  const size_t lanes = hn::Lanes(d);
  for (size_t done = 0; done < bitmaps.size(); done += kMostInByte) {
    HWY_ALIGN uint8_t partial[HolderIndex::kChunk];
    for (size_t first = 0; first < HolderIndex::kChunk; first += kVectors * lanes) {
      hn::Vec<decltype(d)> sums[kVectors];
#pragma GCC unroll 8
      for (auto& sum : sums) sum = hn::Zero(d);
      for (const uint8_t* bits :
           bitmaps.subspan(done, std::min(kMostInByte, bitmaps.size() - done))) {
#pragma GCC unroll 8
        for (size_t i = 0; i < kVectors; ++i) {
          const auto held = hn::LoadMaskBits(d, bits + (first + i * lanes) / 8);
          sums[i] = hn::Sub(sums[i], hn::VecFromMask(d, held));
        }
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors; ++i) hn::Store(sums[i], d, partial + first + i * lanes);
    }
    for (size_t at = 0; at < HolderIndex::kChunk; at += hn::Lanes(wide)) {
      const auto more = hn::PromoteTo(wide, hn::LoadU(narrow, partial + at));
      hn::StoreU(hn::Add(hn::LoadU(wide, counts + at), more), wide, counts + at);
    }
  }
#endif
}

// The first place from `at` on whose count is `least` or more; kChunk if there is none.
size_t FindCountKernel(const uint32_t* counts, size_t at, uint32_t least) {
  const hn::CappedTag<uint32_t, 16> d;
  for (; at + hn::Lanes(d) <= HolderIndex::kChunk; at += hn::Lanes(d)) {
    if (!hn::AllTrue(d, hn::Lt(hn::LoadU(d, counts + at), hn::Set(d, least)))) break;
  }
  while (at < HolderIndex::kChunk && counts[at] < least) ++at;
  return at;
}

}  // namespace nearkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearkin {
namespace {

constexpr size_t kAhead = 8;
// Counting a chunk costs about as much as comparing so many sets in full.
constexpr size_t kComparedForChunk = 4;

bool IsList(uint32_t entry) { return entry >> 31 != 0; }

// The items whose keys are `least` or more. Searches want either all or only the latest.
template <typename T>
std::span<const T> From(const std::vector<T>& items, uint32_t least, auto key) {
  size_t first = least == 0 ? 0 : items.size();
  while (first > 0 && std::invoke(key, items[first - 1]) >= least) --first;
  return std::span(items).subspan(first);
}

}  // namespace

HWY_EXPORT(CountBitmapsKernel);
HWY_EXPORT(FindCountKernel);

void HolderIndex::Append(List& list, uint32_t id) {
  constexpr size_t kLeastInBitmap = 16;
  const uint32_t chunk = id / kChunk;
  const auto set = [&](uint32_t each) {
    list.bitmaps.back().bits[each % kChunk / 8] |= 1 << each % 8;
  };
  ++list.size;
  list.last = id;
  if (!list.bitmaps.empty() && list.bitmaps.back().chunk == chunk) return set(id);
  list.ids.push_back(id);
  if (list.ids.size() < kLeastInBitmap || list.ids.end()[-kLeastInBitmap] / kChunk != chunk) return;
  list.bitmaps.push_back({chunk, {}});
  std::for_each(list.ids.end() - kLeastInBitmap, list.ids.end(), set);
  list.ids.resize(list.ids.size() - kLeastInBitmap);
}

void HolderIndex::Insert(uint32_t id, std::span<const uint64_t> shingles) {
  end_ = id + 1;
  for (size_t i = 0; i < shingles.size(); ++i) {
    if (i + kAhead < shingles.size()) shingles_.prefetch(shingles[i + kAhead]);
    const auto [found, added] = shingles_.try_emplace(shingles[i], id);
    if (added) continue;
    uint32_t& entry = found->second;
    if (!IsList(entry)) {
      Append(lists_.emplace_back(), entry);
      entry = ~static_cast<uint32_t>(lists_.size() - 1);
    }
    Append(lists_[~entry], id);
  }
}

void HolderIndex::Search(std::span<const uint64_t> shingles, size_t least, uint32_t begin,
                         uint32_t end, absl::FunctionRef<bool(uint32_t)> visit) const {
  end = std::min(end, end_);
  if (begin >= end) return;
  std::vector<Holders> lists;
  lists.reserve(shingles.size());
  for (size_t i = 0; i < shingles.size(); ++i) {
    if (lists.size() + shingles.size() - i < least) return;
    if (i + kAhead < shingles.size()) shingles_.prefetch(shingles[i + kAhead]);
    const auto found = shingles_.find(shingles[i]);
    if (found == shingles_.end()) continue;
    if (!IsList(found->second)) {
      if (found->second >= begin) lists.push_back({1, {&found->second, 1}, {}});
      continue;
    }
    const List& list = lists_[~found->second];
    if (list.last < begin) continue;
    Holders& rest = lists.emplace_back();
    rest.size = list.size;
    rest.ids = From(list.ids, begin, std::identity());
    rest.bitmaps = From(list.bitmaps, begin / kChunk, &Bitmap::chunk);
  }
  if (lists.size() < least) return;

  const std::span<Holders> shortest = std::span(lists).first(lists.size() - least + 1);
  std::ranges::nth_element(lists, lists.begin() + shortest.size() - 1, {}, &Holders::size);
  size_t holders = 0;
  for (const Holders& list : shortest) holders += list.size;
  if (holders <= shortest.size() + kComparedForChunk * ((end - begin) / kChunk))
    return VisitHolders(shortest, begin, end, visit);
  VisitCounted(lists, least, begin, end, visit);
}

void HolderIndex::VisitHolders(std::span<const Holders> lists, uint32_t begin, uint32_t end,
                               absl::FunctionRef<bool(uint32_t)> visit) {
  std::vector<uint64_t> ids;
  for (const Holders& list : lists) {
    ids.insert(ids.end(), list.ids.begin(), list.ids.end());
    for (const Bitmap& bitmap : list.bitmaps) {
      for (uint32_t i = 0; i < kChunk; ++i) {
        if (bitmap.bits[i / 8] >> i % 8 & 1) ids.push_back(bitmap.chunk * kChunk + i);
      }
    }
  }
  ids.resize(SortDistinct(ids));
  for (const uint64_t id : ids) {
    if (id >= begin && (id >= end || visit(id))) return;
  }
}

void HolderIndex::Count(std::span<Holders> lists, uint32_t chunk,
                        std::vector<const uint8_t*>& bitmaps, uint32_t* counts) {
  bitmaps.clear();
  for (Holders& list : lists) {
    while (!list.bitmaps.empty() && list.bitmaps[0].chunk < chunk)
      list.bitmaps = list.bitmaps.subspan(1);
    if (!list.bitmaps.empty() && list.bitmaps[0].chunk == chunk) {
      bitmaps.push_back(list.bitmaps[0].bits.data());
      continue;
    }
    for (; !list.ids.empty() && list.ids[0] / kChunk <= chunk; list.ids = list.ids.subspan(1))
      counts[list.ids[0] % kChunk] += list.ids[0] / kChunk == chunk;
  }
  HWY_DYNAMIC_DISPATCH(CountBitmapsKernel)(bitmaps, counts);
}

void HolderIndex::VisitCounted(std::span<Holders> lists, size_t least, uint32_t begin, uint32_t end,
                               absl::FunctionRef<bool(uint32_t)> visit) {
  // A match lacks no more than `spare` of the shingles, and so few others have most of the rarest
  // that the rest seldom need counting.
  const size_t spare = lists.size() - least;
  const size_t rarest = std::min(lists.size(), 3 * (spare + 1));
  std::ranges::nth_element(lists, lists.begin() + rarest - 1, {}, &Holders::size);
  std::vector<const uint8_t*> bitmaps;
  std::vector<uint32_t> ids;
  for (uint32_t chunk = begin / kChunk; chunk * kChunk < end; ++chunk) {
    std::array<uint32_t, kChunk> counts{};
    const auto find = [&](size_t counted, size_t most) {
      ids.clear();
      for (size_t at = 0; ids.size() <= most; ids.push_back(chunk * kChunk + at++)) {
        at = HWY_DYNAMIC_DISPATCH(FindCountKernel)(counts.data(), at, counted - spare);
        if (at == kChunk) return true;
      }
      return false;
    };
    Count(lists.first(rarest), chunk, bitmaps, counts.data());
    if (!find(rarest, kComparedForChunk)) {
      Count(lists.subspan(rarest), chunk, bitmaps, counts.data());
      find(lists.size(), kChunk);
    }
    for (const uint32_t id : ids) {
      if (id >= begin && (id >= end || visit(id))) return;
    }
  }
}

}  // namespace nearkin
#endif
