// Reads the tables and signatures of one segment.
#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/base/buffer.h"
#include "storage/index/database.h"
#include "storage/index/manifest.h"
#include "storage/index/posting_page.h"
#include "storage/index/record.h"

namespace nearkin {

inline constexpr uint32_t kSignaturesPerPage = 64;

// A document that has one of the keys looked up.
struct Hit {
  DocumentNumber number;
  uint32_t key;  // The key's position in the lookup.
};

// The memory of the pages that a snapshot has read. Keys are uniform, so no page is worth more than
// another: once the budget is spent, what is kept stays and the rest is read each time.
// Thread-safe.
class PageMemory {
 public:
  // The bytes that are left, to be shared. Each gives back what it took when it goes.
  using Budget = std::shared_ptr<std::atomic<int64_t>>;
  static Budget BudgetOf(size_t bytes) { return std::make_shared<std::atomic<int64_t>>(bytes); }

  explicit PageMemory(Budget budget) : budget_(std::move(budget)) {}
  ~PageMemory();

  // A copy of the parts end to end, aligned for any value, that lasts as long as this does. Null
  // when full.
  const char* Keep(std::initializer_list<std::string_view> parts);

 private:
  std::mutex mutex_;
  Budget budget_;
  std::vector<Buffer<char>> chunks_;
};

// Thread-safe. The database and the segment must outlive it.
class SegmentReader {
 public:
  // `earlier` may be a reader of the same segment in an earlier commit, whose pages are shared.
  SegmentReader(const Database& database, const Segment& segment, const PageMemory::Budget& budget,
                const SegmentReader* earlier);
  SegmentReader(SegmentReader&&) noexcept;
  ~SegmentReader();

  const Segment& segment() const { return segment_; }

  // Appends the documents that have each key, unless more than `most` do. Stops once there are
  // more than `enough` hits.
  absl::Status Lookup(Table table, std::span<const uint64_t> keys, size_t most, size_t enough,
                      std::vector<Hit>& hits) const;
  // The signatures from `number` to the end of its page; those of removed documents too. They may
  // lie in `scratch`.
  absl::StatusOr<std::span<const SizedSignature>> Signatures(DocumentNumber number,
                                                             std::string& scratch) const;
  // A page of a part that not every segment has; empty if it is absent. It may lie in `scratch`.
  absl::StatusOr<std::string_view> OptionalPage(uint8_t part, uint32_t page,
                                                std::string& scratch) const;

 private:
  struct Pages;
  // What is kept of one page. `size` is written first.
  struct Slot {
    const char* bytes;
    size_t size;
  };
  // From calloc, so that an unused part of a large table costs nothing.
  using Slots = std::unique_ptr<Slot[], decltype(&std::free)>;

  // Gives each key's page if it is in memory.
  static void Prefetch(const PageShape& shape, Slot* slots, std::span<const uint64_t> keys,
                       std::optional<PageView>* pages);
  absl::StatusOr<std::string_view> Load(uint8_t part, uint32_t page, Slot& slot,
                                        std::string& scratch) const;

  const Database& database_;
  const Segment& segment_;
  std::shared_ptr<Pages> pages_;
};

absl::Status BadPage(const Segment& segment, uint8_t part, uint32_t page);

// Streams the postings of one table in order of key, without those of removed documents.
class PostingStream {
 public:
  PostingStream(const Database& database, const Segment& segment, Table table);

  // The next postings with keys below `end`, until the next call. None when there are no more.
  absl::StatusOr<std::span<const PageView::Posting>> NextBelow(uint64_t end);

 private:
  absl::Status ReadPage();

  const Segment& segment_;
  Table table_;
  PageShape shape_;
  Cursor cursor_;
  uint32_t next_page_ = 0;
  std::vector<bool> removed_;
  Buffer<PageView::Posting> page_;  // With whole stored keys and document numbers.
  size_t taken_ = 0;
};

}  // namespace nearkin
