// What a program that can write Parquet, as the Python package can, is asked to do.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "indexer/input/streams/input.h"
#include "indexer/output/edits.h"

namespace nearkin {

struct RowFate {
  enum class Kind : char { kKept, kDropped, kUnread };

  Kind kind = Kind::kKept;
  std::vector<std::string> values;  // Of the added fields, if it is kept.
  std::vector<std::pair<RowBatch::Place, std::string>> texts;  // The strings that change.
};

// Some row groups of a Parquet file, to write again as a file of their own.
struct ParquetCopy {
  const Input& source;
  std::string kept;        // Not made if the source cannot be opened.
  std::string unreadable;  // Made only if there are unread rows.
  uint64_t rows;           // Where a damaged file breaks off, the rest counts as one unread row.
  std::span<const AddedField> added;
  // Gives the fate of each row in turn. It lasts until the next call.
  std::function<absl::StatusOr<const RowFate*>()> next;
};

struct ParquetCopier {
  // Where each row group begins, in bytes. None if the file cannot be opened.
  std::function<std::vector<uint64_t>(const Input&)> row_groups;
  // False if the rows break off, so that the whole file must be set aside as well.
  std::function<absl::StatusOr<bool>(const ParquetCopy&)> copy;
  // Makes one file of the copies of a file's pieces.
  std::function<absl::Status(const std::vector<std::string>& parts, const std::string& whole)> join;
};

}  // namespace nearkin
