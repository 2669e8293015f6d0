#include "indexer/input/records/table_format.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "indexer/input/records/field_list.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

constexpr size_t kSampleRows = 200;
constexpr size_t kMaxHeaderRow = 50;
constexpr size_t kMaxCells = 1 << 16;
constexpr size_t kNowhere = std::string_view::npos;

// Appends the quoted text that begins `rest`, and moves past its closing mark.
bool Unquote(std::string_view& rest, bool backslashes, std::string& out) {
  for (rest.remove_prefix(1);;) {
    const size_t stop = backslashes ? rest.find_first_of("\"\\") : rest.find('"');
    if (stop == kNowhere) return false;
    out += rest.substr(0, stop);
    const char mark = rest[stop];
    rest.remove_prefix(stop + 1);
    if (rest.starts_with('"') || rest.starts_with(mark)) {
      out += rest.front();
      rest.remove_prefix(1);
    } else if (mark == '"') {
      return true;
    } else {
      out += mark;
    }
  }
}

std::optional<size_t> FindColumn(const std::vector<std::string>& row, std::string_view name) {
  if (name.empty()) return std::nullopt;
  auto found = std::ranges::find(row, name);
  if (found == row.end()) {
    found = std::ranges::find_if(row, [&](auto& cell) { return EqualIgnoringCase(cell, name); });
  }
  return found == row.end() ? std::nullopt : std::optional<size_t>(found - row.begin());
}

// The first rows under one dialect, with their cells trimmed.
struct Sample {
  Sample(std::string_view head, const Dialect& dialect) {
    RowScanner scanner(dialect);
    std::vector<std::string_view> cells;
    std::string storage;
    for (size_t at = 0; at < head.size() && rows.size() < kSampleRows;) {
      const size_t begin = at;
      // The last row may be cut short.
      if (!scanner.Scan(head, at) && !rows.empty() && scanner.in_quotes()) break;
      const std::string_view row = head.substr(begin, at - begin);
      rows.emplace_back();
      if (IsEmptyRow(row, dialect.separator)) continue;
      if (SplitRow(row, dialect, cells, storage)) {
        for (const std::string_view cell : cells) rows.back().emplace_back(Trim(cell));
        ++widths[cells.size()];
      } else {
        ++broken;
      }
    }
  }

  // The commonest number of cells above one, and how many rows have it.
  std::pair<size_t, size_t> Usual() const {
    std::pair<size_t, size_t> usual{1, 0};
    for (const auto& [width, count] : widths) {
      if (width > 1 && count >= usual.second) usual = {width, count};
    }
    return usual;
  }

  // The first row that names `column`; but a title of that one word gives way to a full header.
  std::optional<size_t> HeaderRow(std::string_view column) const {
    std::optional<size_t> lone;
    for (size_t row = 0; row < std::min(rows.size(), kMaxHeaderRow); ++row) {
      if (!FindColumn(rows[row], column)) continue;
      if (std::ranges::count(rows[row], "") + size_t{1} < rows[row].size()) return row;
      if (!lone) lone = row;
    }
    return lone;
  }

  // Under the row that is most likely the header.
  FieldList Columns() const {
    FieldList found;
    const auto header = std::ranges::find(rows, Usual().first, &std::vector<std::string>::size);
    for (auto row = header; row != rows.end(); ++row) {
      FieldList cells;
      for (size_t i = 0; i < std::min(header->size(), row->size()); ++i)
        cells.Add((*header)[i], row == header ? "" : (*row)[i]);
      found.Merge(cells);
    }
    return found;
  }

  std::vector<std::vector<std::string>> rows;
  std::map<size_t, size_t> widths;
  size_t broken = 0;
};

}  // namespace

bool RowScanner::Scan(std::string_view text, size_t& at) {
  while (at < text.size()) {
    if (state_ == kQuoted && !dialect_.backslashes) {
      at = std::min(text.find('"', at), text.size());
      if (at == text.size()) break;
    } else if (state_ == kBare) {
      // Nothing matters before the next quotation mark or line end.
      const std::string_view rest = text.substr(at, 256);
      const std::string_view line = rest.substr(0, rest.find(dialect_.line_end));
      const size_t plain = line.substr(0, line.find('"')).find_last_not_of(' ');
      if (plain != kNowhere) at += plain;
    }
    const char c = text[at++];
    if (state_ == kEscaped) {
      state_ = kQuoted;
    } else if (state_ == kQuoted) {
      state_ = c == '"' ? kAfterQuote : c == '\\' ? kEscaped : kQuoted;
    } else if (c == dialect_.line_end) {
      state_ = kCellStart;
      return true;
    } else if (c == dialect_.separator) {
      state_ = kCellStart;
    } else if (c == '"' && state_ != kBare && dialect_.quoting) {
      state_ = kQuoted;
    } else if (c != ' ' || state_ != kCellStart) {
      state_ = kBare;
    }
  }
  return false;
}

bool SplitRow(std::string_view row, const Dialect& dialect, std::vector<std::string_view>& cells,
              std::string& storage, std::vector<std::string_view>* places) {
  while (row.ends_with('\n') || row.ends_with('\r')) row.remove_suffix(1);
  cells.clear();
  if (places != nullptr) places->clear();
  storage.clear();
  storage.reserve(row.size());  // So that the views stay valid.
  while (cells.size() < kMaxCells) {
    const char* const begin = row.data();
    const size_t first = row.find_first_not_of(' ');
    const bool quoted = dialect.quoting && first != kNowhere && row[first] == '"';
    const size_t stored = storage.size();
    if (quoted) {
      row.remove_prefix(first);
      if (!Unquote(row, dialect.backslashes, storage)) return false;
    }
    const size_t end = row.find(dialect.separator);
    const std::string_view bare = row.substr(0, end);
    if (quoted && !Trim(bare).empty()) return false;
    cells.push_back(quoted ? std::string_view(storage).substr(stored) : bare);
    if (places != nullptr) places->emplace_back(begin, bare.data() + bare.size());
    if (end == kNowhere) return true;
    row.remove_prefix(end + 1);
  }
  return false;
}

bool IsEmptyRow(std::string_view row, char separator) {
  for (size_t at = 0; at < row.size(); ++at) {
    const char c = row[at];
    if (c == '"' && row.substr(at, 2) == "\"\"" && row.substr(at, 3) != "\"\"\"") {
      ++at;
    } else if (c != separator && c != ' ' && c != '\t' && c != '\r' && c != '\n' && c != '\x1A') {
      return false;
    }
  }
  return true;
}

char FindLineEnd(std::string_view head) {
  const size_t first = head.substr(0, head.find('\n')).find('\r');
  const size_t next = head.find_first_not_of('\r', first);
  return next == kNowhere || head[next] == '\n' ? '\n' : '\r';
}

Dialect FindDialect(std::string_view head, bool tabs, std::string_view column) {
  Dialect best{.separator = tabs ? '\t' : ',', .line_end = FindLineEnd(head)};
  std::tuple<size_t, size_t> best_score;
  const std::string separators = {best.separator, ',', ';', '\t', '|'};
  for (const char separator : separators) {
    const Dialect dialect{.separator = separator, .line_end = best.line_end};
    const Sample sample(head, dialect);
    const std::optional<size_t> header = sample.HeaderRow(column);
    const size_t columns = header ? sample.rows[*header].size() : 0;
    // A table of one column has no separator to find.
    const std::tuple score(std::min<size_t>(columns, 2), columns == 1 ? 0 : sample.Usual().second);
    if (score > best_score) std::tie(best, best_score) = std::tie(dialect, score);
  }
  // Other ways with quotation marks are taken only if they mend every row that this one breaks.
  if (Sample(head, best).broken == 0) return best;
  Dialect other = best;
  other.backslashes = true;
  if (const Sample sample(head, other); sample.broken == 0 && head.find("\\\"") != kNowhere) {
    return other;
  }
  other = {.separator = best.separator, .line_end = best.line_end, .quoting = false};
  const bool plain_tabs = best.separator == '\t' &&
                          Sample(head, other).Usual().second >= Sample(head, best).Usual().second;
  return plain_tabs ? other : best;
}

bool IsOneBareCell(std::string_view row, const TableFormat& table, size_t cells) {
  return table.header.size() == 1 && cells > 1 && !Trim(row).starts_with('"');
}

absl::StatusOr<TableFormat> FindTableFormat(std::string_view head, bool tabs,
                                            const InputOptions& options) {
  const bool vectors = !options.vector_field.empty();
  TableFormat table;
  for (const std::string& name :
       vectors ? std::vector{options.vector_field} : options.text_fields) {
    table.dialect = FindDialect(head, tabs, name);
    const Sample sample(head, table.dialect);
    if (const std::optional<size_t> row = sample.HeaderRow(name)) {
      table.header_row = *row;
      table.header = sample.rows[*row];
      break;
    }
  }
  if (table.header.empty()) {
    const FieldList found = Sample(head, table.dialect).Columns();
    return vectors ? found.NoVectorField(options.vector_field)
                   : found.NoTextField(options.text_fields);
  }
  table.id = FindColumn(table.header, options.id_field);
  table.extra = FindColumn(table.header, options.extra_field);
  table.vector = FindColumn(table.header, options.vector_field);
  if (table.vector) table.least_cells = *table.vector + 1;
  for (const std::string& name : options.text_fields) {
    const std::optional<size_t> column = table.texts.emplace_back(FindColumn(table.header, name));
    if (!column) continue;
    table.least_cells = std::max(table.least_cells, *column + 1);
    if (std::ranges::count(table.header, table.header[*column]) > 1)
      return BadInput("two columns are named \"{}\". Rename one of them.", table.header[*column]);
  }
  return table;
}

}  // namespace nearkin
