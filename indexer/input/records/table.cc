#include "indexer/input/records/table.h"

#include <algorithm>

#include "indexer/input/formats/extract.h"
#include "indexer/input/records/table_format.h"
#include "indexer/input/records/workbook.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

absl::Status NotATable() {
  return BadInput("not a CSV, TSV or XLSX file. Save it as CSV in UTF-8.");
}

absl::StatusOr<std::vector<TableRow>> ReadTable(const Input& input) {
  const std::string& name = input.name;
  Buffer<char> bytes;
  NK_RETURN_IF_ERROR(At(name, Source::Decompress(Source::Open(input))->ReadAll(bytes)));
  if (RecogniseContainer(View(bytes)) == Container::kZip) {
    absl::StatusOr<std::vector<TableRow>> rows = ReadWorkbook(View(bytes));
    return rows.ok() ? std::move(rows) : At(name, rows.status());
  }
  NK_ASSIGN_OR_RETURN(const Encoding encoding, DeclaredEncoding(View(bytes), ""));
  std::string decoded, unquoted;
  const std::string_view text = Decode(View(bytes).substr(encoding.mark), encoding.name, decoded);
  if (RecogniseContainer(text) != Container::kNone || LooksBinary(text))
    return At(name, NotATable());

  const Dialect dialect = FindDialect(text, RecordFormatOf(name) == InputFormat::kTsv, "");
  RowScanner scanner(dialect);
  std::vector<TableRow> rows;
  std::vector<std::string_view> cells;
  for (size_t at = 0, line = 1; at < text.size();) {
    const size_t begin = at;
    scanner.Scan(text, at);
    const std::string_view row = text.substr(begin, at - begin);
    // Excel's "sep=;" line is no row.
    if (!IsEmptyRow(row, dialect.separator) && !(begin == 0 && row.starts_with("sep="))) {
      if (!SplitRow(row, dialect, cells, unquoted)) {
        return BadInput("{}:{}: {}", name, line, kUnpairedQuotes);
      }
      rows.push_back({.line = line});
      for (const std::string_view cell : cells) rows.back().cells.emplace_back(Trim(cell));
    }
    line += std::ranges::count(row, dialect.line_end);
  }
  return rows;
}

}  // namespace nearkin
