// A small table that was saved as XLSX, such as a roster.
#pragma once

#include <string_view>
#include <vector>

#include "indexer/input/records/table.h"

namespace nearkin {

// The sheet that was open when the file was saved, as ReadTable() gives it. A cell is its value,
// without its format: a number has no leading zeros, and a date is a number.
absl::StatusOr<std::vector<TableRow>> ReadWorkbook(std::string_view bytes);

}  // namespace nearkin
