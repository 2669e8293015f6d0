// The shingles of documents that queries keep meeting, so that each is read and analyzed once.
#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "storage/index/manifest.h"
#include "storage/index/segment_reader.h"

namespace nearkin {

// Once the budget is spent, what is kept stays. Thread-safe.
class ShingleCache {
 public:
  struct Entry {
    std::string_view label;
    std::string_view id;
    std::string_view fields;             // As stored.
    std::span<const uint64_t> shingles;  // Distinct and ascending; none if only the name was read.
  };

  // Documents from the number `end` on are not kept.
  ShingleCache(size_t end, size_t budget);

  // Its views last as long as the cache.
  std::optional<Entry> Find(DocumentNumber number) const;
  void Keep(DocumentNumber number, const Entry& entry);
  void Forget(DocumentNumber number);

 private:
  const size_t end_;
  PageMemory memory_;
  // From calloc, so that only the part in use costs anything.
  std::unique_ptr<const char*[], decltype(&std::free)> entries_;
};

}  // namespace nearkin
