// The documents that an index's journal adds, with their tables in memory.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "storage/index/segment_reader.h"
#include "storage/index/segment_writer.h"

namespace nearkin {

// A list that one thread appends to, while any read the part that they know of. Keys and tables are
// made when first needed, so that a command which only lists or adds pays nothing for them.
class RecentDocuments {
 public:
  explicit RecentDocuments(const IndexParameters& parameters);
  ~RecentDocuments();

  // `record` parses, and is copied.
  void Add(std::string_view record);
  // Takes back those from that position on. No other thread knows of them.
  void Truncate(size_t size);
  // A new list of those from that position on.
  std::shared_ptr<RecentDocuments> From(size_t position) const;
  // Of their records and texts together. For the thread that adds.
  uint64_t bytes() const;

  // What these two give lasts as long as the document.
  std::string_view Record(size_t position) const;
  absl::StatusOr<const DocumentKeys*> Keys(size_t position) const;

  // As SegmentReader::Lookup(), among the first `size`, which are numbered from `first`.
  absl::Status Lookup(Table table, std::span<const uint64_t> keys, size_t most, size_t size,
                      DocumentNumber first, std::vector<Hit>& hits) const;
  // Does now what the next lookup would have to, in the tables that have had any.
  absl::Status Prepare(size_t size) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace nearkin
