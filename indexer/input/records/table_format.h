// The dialects of CSV and TSV: finding a file's own, and splitting its rows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

struct Dialect {
  bool operator==(const Dialect&) const = default;

  char separator = ',';
  char line_end = '\n';
  bool quoting = true;       // Without it, a quotation mark is a character like any other.
  bool backslashes = false;  // \" inside quotes is a quotation mark.
};

// Finds the ends of rows in text that comes in pieces.
class RowScanner {
 public:
  explicit RowScanner(const Dialect& dialect) : dialect_(dialect) {}

  // Goes on from `at`, and moves it past the row's line end (true) or to the end of `text`.
  bool Scan(std::string_view text, size_t& at);
  bool in_quotes() const { return state_ == kQuoted || state_ == kEscaped; }

 private:
  enum State { kCellStart, kBare, kQuoted, kEscaped, kAfterQuote };

  Dialect dialect_;
  State state_ = kCellStart;
};

// Splits one row into views of `row` or of `storage`. False if its quotation marks do not pair up.
// `places` gets each cell as it is written in `row`.
bool SplitRow(std::string_view row, const Dialect& dialect, std::vector<std::string_view>& cells,
              std::string& storage, std::vector<std::string_view>* places = nullptr);

inline constexpr std::string_view kUnpairedQuotes =
    "the row's quotation marks do not pair up. Double each one inside a cell.";

// Whether the row has nothing but separators, empty quotes and white space.
bool IsEmptyRow(std::string_view row, char separator);

// '\r' for the files of old Macs, and otherwise '\n'.
char FindLineEnd(std::string_view head);

// The dialect under which the first rows of `head` agree best on a number of cells. If `column` is
// not empty, only one under which some row names it will do, if there is such a one.
Dialect FindDialect(std::string_view head, bool tabs, std::string_view column);

struct TableFormat {
  Dialect dialect;
  size_t header_row = 0;  // From 0; titles and empty rows come before it.
  std::vector<std::string> header;
  std::vector<std::optional<size_t>> texts;  // For each text field.
  std::optional<size_t> vector;
  size_t least_cells = 0;  // A row must reach all of those.
  std::optional<size_t> id;
  std::optional<size_t> extra;
};

// In a table of one column, a separator can only be part of the text. SplitRow() found `cells`.
bool IsOneBareCell(std::string_view row, const TableFormat& table, size_t cells);

// `head` is the decoded start of the file, and `tabs` says that its name promises tabs. The code is
// kInvalidArgument if no row names a column of the text, or that of the vector.
absl::StatusOr<TableFormat> FindTableFormat(std::string_view head, bool tabs,
                                            const InputOptions& options);

}  // namespace nearkin
