// Rows that can be read again, as a self-join must.
#pragma once

#include <string>
#include <vector>

#include "indexer/input/streams/input.h"
#include "storage/files/file.h"

namespace nearkin {

// Holds batches until their texts reach `memory` bytes, and writes the rest to a nameless file
// under TMPDIR.
class StoredRows {
 public:
  explicit StoredRows(uint64_t memory) : memory_(memory) {}

  absl::Status Add(RowBatch batch);
  // Once all are added. This must outlive the input.
  Input AsInput(std::string name) const;
  uint64_t rows() const { return rows_; }

 private:
  absl::Status Spill(const RowBatch& batch);
  absl::StatusOr<RowBatch> ReadSpilled(size_t i) const;

  uint64_t memory_;
  uint64_t rows_ = 0;
  uint64_t bytes_ = 0;  // One more for each batch, so that no two begin at one place.
  std::vector<uint64_t> starts_, rows_before_;  // For each batch.
  std::vector<RowBatch> held_;
  File file_;
  std::vector<uint64_t> bounds_ = {0};  // Of the batches in the file.
  std::string encoded_;
};

}  // namespace nearkin
