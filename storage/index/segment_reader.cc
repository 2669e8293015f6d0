#include "storage/index/segment_reader.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <shared_mutex>
#include <utility>

#include "storage/index/keys.h"

namespace nearkin {
namespace {

constexpr size_t kLeastChunkBytes = 256 << 10;
constexpr size_t kMostChunkBytes = 32 << 20;

PageShape ShapeOf(const Segment& segment, Table table) {
  return {segment.page_bits[table], segment.end - segment.first};
}

}  // namespace

absl::Status BadPage(const Segment& segment, uint8_t part, uint32_t page) {
  return Damaged(
      "page {} of table {} of segment {} is missing or malformed. Run `nearkin verify "
      "--repair`.",
      page, part, segment.id);
}

PageMemory::~PageMemory() {
  for (const Buffer<char>& chunk : chunks_) *budget_ += std::ssize(chunk);
}

const char* PageMemory::Keep(std::initializer_list<std::string_view> parts) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  size = (size / 8 + 1) * 8;
  const std::lock_guard lock(mutex_);
  if (std::cmp_greater(size, budget_->load())) return nullptr;
  *budget_ -= static_cast<int64_t>(size);
  if (chunks_.empty() || chunks_.back().size() + size > chunks_.back().capacity()) {
    const size_t last = chunks_.empty() ? 0 : chunks_.back().capacity();
    chunks_.emplace_back().reserve(
        std::max(size, std::clamp(4 * last, kLeastChunkBytes, kMostChunkBytes)));
  }
  Buffer<char>& chunk = chunks_.back();
  chunk.resize(chunk.size() + size);
  char* const copy = &chunk[chunk.size() - size];
  char* end = copy;
  for (const std::string_view part : parts) end += part.copy(end, part.size());
  return copy;
}

struct SegmentReader::Pages {
  PageMemory memory;
  std::vector<Slots> slots;  // For each table, and then for the signatures.
  std::shared_mutex mutex;   // Guards what follows.
  absl::flat_hash_map<std::pair<uint8_t, uint32_t>, std::string_view> optional;
};

SegmentReader::SegmentReader(SegmentReader&&) noexcept = default;
SegmentReader::~SegmentReader() = default;

SegmentReader::SegmentReader(const Database& database, const Segment& segment,
                             const PageMemory::Budget& budget, const SegmentReader* earlier)
    : database_(database), segment_(segment) {
  if (earlier != nullptr) {
    pages_ = earlier->pages_;
    return;
  }
  pages_.reset(new Pages{PageMemory(budget)});
  const auto add = [&](size_t pages) {
    pages_->slots.emplace_back(static_cast<Slot*>(std::calloc(pages, sizeof(Slot))), std::free);
    if (!pages_->slots.back()) throw std::bad_alloc();
  };
  for (const Table table : kTables) add(ShapeOf(segment, table).pages());
  add((segment.end - segment.first) / kSignaturesPerPage + 1);
}

absl::StatusOr<std::string_view> SegmentReader::Load(uint8_t part, uint32_t page, Slot& slot,
                                                     std::string& scratch) const {
  const std::atomic_ref kept(slot.bytes);
  const std::atomic_ref size(slot.size);
  if (const char* bytes = kept.load(std::memory_order_acquire)) {
    return std::string_view(bytes, size.load(std::memory_order_relaxed));
  }
  NK_ASSIGN_OR_RETURN(const bool found,
                      database_.Get(SegmentKey(segment_.id, part, page), scratch));
  if (!found) return BadPage(segment_, part, page);
  // Two threads may both get here; their copies are equal.
  if (const char* copy = pages_->memory.Keep({scratch})) {
    size.store(scratch.size(), std::memory_order_relaxed);
    kept.store(copy, std::memory_order_release);
  }
  return scratch;
}

absl::StatusOr<std::string_view> SegmentReader::OptionalPage(uint8_t part, uint32_t page,
                                                             std::string& scratch) const {
  {
    const std::shared_lock lock(pages_->mutex);
    const auto kept = pages_->optional.find({part, page});
    if (kept != pages_->optional.end()) return kept->second;
  }
  NK_ASSIGN_OR_RETURN(const bool found,
                      database_.Get(SegmentKey(segment_.id, part, page), scratch));
  if (!found) scratch.clear();
  const char* const copy = pages_->memory.Keep({scratch});
  if (copy == nullptr) return scratch;
  const std::lock_guard lock(pages_->mutex);
  return pages_->optional.try_emplace({part, page}, copy, scratch.size()).first->second;
}

// A lookup is a chain of cache misses. Taking one step for all the keys lets their misses overlap.
void SegmentReader::Prefetch(const PageShape& shape, Slot* slots, std::span<const uint64_t> keys,
                             std::optional<PageView>* pages) {
  const auto slot_of = [&](uint64_t key) { return &slots[shape.PageOf(StoredKey(key))]; };
  const auto bytes_of = [](Slot* slot) {
    return std::atomic_ref(slot->bytes).load(std::memory_order_acquire);
  };
  for (const uint64_t key : keys) __builtin_prefetch(bytes_of(slot_of(key)));
  for (const uint64_t key : keys) {
    const char* const bytes = bytes_of(slot_of(key));
    std::optional<PageView>& page = *pages++;
    page.reset();
    if (bytes == nullptr) continue;
    const size_t size = std::atomic_ref(slot_of(key)->size).load(std::memory_order_relaxed);
    page = PageView::Open(shape, {bytes, size});
    if (page) page->Prefetch(StoredKey(key));
  }
}

absl::Status SegmentReader::Lookup(Table table, std::span<const uint64_t> keys, size_t most,
                                   size_t enough, std::vector<Hit>& hits) const {
  if (segment_.postings[table] == 0) return absl::OkStatus();
  const PageShape shape = ShapeOf(segment_, table);
  const auto part = static_cast<uint8_t>(table);
  Slot* const slots = pages_->slots[part].get();
  constexpr size_t kAtOnce = 32;
  std::array<std::optional<PageView>, kAtOnce> pages;
  std::string scratch;
  for (size_t i = 0; i < keys.size() && hits.size() <= enough; ++i) {
    if (i % kAtOnce == 0)
      Prefetch(shape, slots, keys.subspan(i, std::min(kAtOnce, keys.size() - i)), pages.data());
    const uint32_t number = shape.PageOf(StoredKey(keys[i]));
    std::optional<PageView> page = pages[i % kAtOnce];
    if (!page) {
      NK_ASSIGN_OR_RETURN(const std::string_view bytes, Load(part, number, slots[number], scratch));
      page = PageView::Open(shape, bytes);
      if (!page) return BadPage(segment_, part, number);
    }
    const auto [begin, end] = page->Find(StoredKey(keys[i]));
    if (end - begin > most) continue;
    const bool none_removed = segment_.removed.empty();
    for (uint64_t at = begin; at < end; ++at) {
      const DocumentNumber document = segment_.first + page->document(at);
      if (document >= segment_.end) return BadPage(segment_, part, number);
      if (none_removed || !segment_.IsRemoved(document))
        hits.push_back({document, static_cast<uint32_t>(i)});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::span<const SizedSignature>> SegmentReader::Signatures(
    DocumentNumber number, std::string& scratch) const {
  static constexpr std::array<SizedSignature, kSignaturesPerPage> kNone{};
  const uint32_t page = (number - segment_.first) / kSignaturesPerPage;
  const uint32_t skipped = (number - segment_.first) % kSignaturesPerPage;
  const uint32_t count = std::min(kSignaturesPerPage - skipped, segment_.end - number);
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      Load(kSignaturePart, page, pages_->slots.back()[page], scratch));
  if (bytes.empty()) return std::span(kNone).first(count);
  if (bytes.size() != (skipped + count) * sizeof(SizedSignature)) {
    return BadPage(segment_, kSignaturePart, page);
  }
  return std::span(reinterpret_cast<const SizedSignature*>(bytes.data()) + skipped, count);
}

PostingStream::PostingStream(const Database& database, const Segment& segment, Table table)
    : segment_(segment),
      table_(table),
      shape_(ShapeOf(segment, table)),
      cursor_(database.NewCursor()) {
  if (segment.postings[table] == 0) next_page_ = shape_.pages();
  if (!segment.removed.empty()) removed_.resize(segment.end - segment.first);
  for (const DocumentNumber number : segment.removed) removed_[number - segment.first] = true;
}

absl::StatusOr<std::span<const PageView::Posting>> PostingStream::NextBelow(uint64_t end) {
  while (taken_ == page_.size() && next_page_ < shape_.pages()) NK_RETURN_IF_ERROR(ReadPage());
  const size_t begin = taken_;
  while (taken_ < page_.size() && page_[taken_].key < end) ++taken_;
  return std::span(page_).subspan(begin, taken_ - begin);
}

absl::Status PostingStream::ReadPage() {
  const auto part = static_cast<uint8_t>(table_);
  const std::string key = SegmentKey(segment_.id, part, next_page_);
  NK_ASSIGN_OR_RETURN(const bool found, next_page_ == 0 ? cursor_.Seek(key) : cursor_.Next());
  const std::optional<PageView> page =
      found && cursor_.key() == key ? PageView::Open(shape_, cursor_.value()) : std::nullopt;
  if (!page) return BadPage(segment_, part, next_page_);
  page->Decode(page_);
  size_t kept = 0;
  for (const auto [low_key, document] : page_) {
    if (document >= segment_.end - segment_.first) return BadPage(segment_, part, next_page_);
    page_[kept] = {uint64_t{next_page_} << shape_.key_bits() | low_key, segment_.first + document};
    kept += removed_.empty() || !removed_[document];
  }
  page_.resize(kept);
  taken_ = 0;
  ++next_page_;
  return absl::OkStatus();
}

}  // namespace nearkin
