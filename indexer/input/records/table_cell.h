// Writes text as a cell of a CSV or TSV file.
#pragma once

#include <string>
#include <string_view>

#include "indexer/input/records/table_format.h"

namespace nearkin {

// Reads back as `text`. Only in a dialect without quoting does a separator or a line end become a
// space.
std::string TableCell(std::string_view text, const Dialect& dialect);
// The same in quotation marks, whether it needs them or not.
std::string QuotedCell(std::string_view text, const Dialect& dialect);

// A cell of a comma-separated file for people to open: it is one line, and stays text in a
// spreadsheet, because an apostrophe comes before whatever would begin a formula.
std::string SpreadsheetCell(std::string_view text);

}  // namespace nearkin
