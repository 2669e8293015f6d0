// Rows that are in memory already, such as a Python list or a Parquet file's batches.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "indexer/input/records/record_builder.h"

namespace nearkin {

// Some rows of one batch.
struct RowRange {
  std::shared_ptr<const RowBatch> batch;
  size_t begin = 0;
  size_t end = 0;
  uint64_t rows_before = 0;  // In the whole input, before the batch.
};

// The rows that follow `last`, which is empty at first. Nothing at the end of `stream`.
absl::StatusOr<std::optional<RowRange>> NextRows(const RowStream& stream, RowRange last);

class RowRun {
 public:
  RowRun(const Input& input, RowRange rows) : input_(&input), rows_(std::move(rows)) {}

  size_t size() const { return rows_.end - rows_.begin; }
  uint64_t held_bytes() const;
  void Parse(size_t i, const InputOptions& options, Document& document);
  // See RowBatch::locate.
  std::vector<RowBatch::Place> Locate(size_t i) const {
    return rows_.batch->locate(rows_.begin + i);
  }

 private:
  absl::Status ParseRow(size_t row, const InputOptions& options, Record& record);

  const Input* input_;
  RowRange rows_;
  RecordBuilder builder_;
  std::string id_, extra_;
};

}  // namespace nearkin
