// The phrase filters of a segment's documents. Those of one size are stored side by side as the
// columns of a slab, so that a query reads only the rows of its own few bits.
//
//   slab       a page of each column's document, less the segment's first, as fixed32; then pages
//              of as many whole rows as fit 4,096 bytes. A row has a bit for each column, in whole
//              bytes
//   directory  the last page of all. For each slab: varint bytes of a filter, varint columns
#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/sketch/phrases.h"
#include "storage/index/segment_reader.h"

namespace nearkin {

class PhraseFiltersWriter {
 public:
  PhraseFiltersWriter(const Segment& segment, SortedWriter& out) : segment_(segment), out_(out) {}

  // Documents may come in any order.
  absl::Status Add(DocumentNumber number, std::string_view filter);
  absl::Status Finish();

 private:
  struct Slab {
    std::vector<uint32_t> documents;
    std::string filters;
  };

  absl::Status Write(Slab& slab);

  const Segment& segment_;
  SortedWriter& out_;
  std::map<size_t, Slab> unwritten_;  // By the bytes of a filter.
  std::string directory_;
  uint32_t pages_ = 0;
};

// The reader must outlive it. Removed documents are left out of everything.
class PhraseFilters {
 public:
  static absl::StatusOr<PhraseFilters> Open(const SegmentReader& reader);

  // A segment has none if its shingles have no phrases, or if an earlier version wrote any of it.
  bool exists() const { return !slabs_.empty(); }
  // Appends, in no order, the documents that may hold so many of the query's shingles.
  absl::Status Find(const PhraseQuery& query, uint64_t shingles,
                    std::vector<uint64_t>& numbers) const;
  absl::Status ForEachFilter(
      absl::FunctionRef<absl::Status(DocumentNumber, std::string_view filter)> visit) const;

 private:
  struct Slab {
    size_t filter_bytes;
    size_t columns;
    uint32_t first_page;
  };

  explicit PhraseFilters(const SegmentReader& reader) : reader_(&reader) {}

  // From a row to the end of its page.
  absl::StatusOr<std::string_view> Rows(const Slab& slab, size_t row, std::string& scratch) const;
  absl::Status ForEachDocument(const Slab& slab, std::span<const uint32_t> columns,
                               absl::FunctionRef<absl::Status(size_t, DocumentNumber)> visit) const;

  const SegmentReader* reader_;
  std::vector<Slab> slabs_;
};

}  // namespace nearkin
