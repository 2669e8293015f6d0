// The records of a snapshot's documents, in order of number.
#pragma once

#include <optional>
#include <string_view>

#include "storage/index/snapshot.h"

namespace nearkin {

// The snapshot must outlive it.
class RecordStream {
 public:
  explicit RecordStream(const Snapshot& snapshot, DocumentNumber from = 0)
      : snapshot_(snapshot), from_(from), next_(from) {}

  // False at the end. One that began with the first fails there if any were missing.
  absl::StatusOr<bool> Next();

  // These last until the next call.
  DocumentNumber number() const { return next_ - 1; }
  std::string_view bytes() const { return bytes_; }
  const StoredRecord& record() const { return record_; }

 private:
  // Moves to the next record, removed or not.
  absl::StatusOr<bool> Advance();

  const Snapshot& snapshot_;
  const DocumentNumber from_;
  DocumentNumber next_;
  std::optional<Cursor> cursor_;
  std::string_view bytes_;
  StoredRecord record_;
  uint64_t seen_ = 0;
};

}  // namespace nearkin
