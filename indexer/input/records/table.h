// Reads a small CSV, TSV or XLSX file whole, such as a roster.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

struct TableRow {
  uint64_t line;                   // Where it begins, from 1.
  std::vector<std::string> cells;  // In UTF-8, without white space at their ends.
};

// Every row that is not empty, in whatever encoding, separator and line end the file has. Titles
// and the header are rows like the rest, and rows may differ in length.
absl::StatusOr<std::vector<TableRow>> ReadTable(const Input& input);

absl::Status NotATable();

}  // namespace nearkin
