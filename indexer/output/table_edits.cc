#include <algorithm>
#include <map>

#include "indexer/input/records/table_cell.h"
#include "indexer/input/streams/names.h"
#include "indexer/output/format_edits.h"

namespace nearkin {
namespace {

// Any other id must stay as it is, since users join on it: -42, @name, or +Zm9v/w==. Without these
// marks, what follows a sign can neither call a function nor reach outside the sheet.
bool WouldRun(std::string_view id) {
  id.remove_prefix(std::min(id.find_first_not_of(" \t\r"), id.size()));
  return id.starts_with('=') ||
         (id.find_first_of("+-@") == 0 && id.find_first_of("(|!") != id.npos);
}

// A row may have fewer cells than the header, or empty ones beyond it.
class RowEditor {
 public:
  RowEditor(std::string_view row, const TableFormat& table) : row_(row), table_(table) {
    SplitRow(row, table.dialect, cells_, unquoted_, &places_);
    one_bare_cell_ = IsOneBareCell(row, table, cells_.size());
    if (one_bare_cell_) cells_ = places_ = {Trim(row)};
    places_.resize(std::min(places_.size(), table.header.size()));
  }

  void Cut(size_t column, const std::vector<Replacement>& cuts) {
    if (cuts.empty()) return;
    const std::string text = Splice(cells_[column], cuts);
    const bool quoted = table_.dialect.quoting && Trim(places_[column]).starts_with('"');
    if (quoted) places_[column] = Trim(places_[column]);
    written_[column] = quoted ? QuotedCell(text, table_.dialect) : TableCell(text, table_.dialect);
    one_bare_cell_ = false;
  }

  void Set(std::string_view name, std::string_view value) {
    size_t column = std::ranges::find(table_.header, name) - table_.header.begin();
    if (column == table_.header.size()) column += new_columns_++;
    written_[column] = TableCell(value, table_.dialect);
  }

  std::vector<Replacement> Edits() && {
    // Beside other columns, its separators would end it.
    if (one_bare_cell_ && new_columns_ > 0) written_[0] = TableCell(cells_[0], table_.dialect);
    std::vector<Replacement> edits;
    std::string row_end;
    size_t cells = places_.size();
    for (auto& [column, cell] : written_) {
      if (column < places_.size()) {
        if (cell != places_[column])
          edits.push_back({SpanIn(row_, places_[column]), std::move(cell)});
        continue;
      }
      row_end.append(column + 1 - cells, table_.dialect.separator).append(cell);
      cells = column + 1;
    }
    const uint32_t end = SpanIn(row_, places_.back()).end;
    edits.push_back({{end, end}, std::move(row_end)});
    return edits;
  }

 private:
  std::string_view row_;
  const TableFormat& table_;
  std::vector<std::string_view> cells_, places_;
  std::string unquoted_;
  bool one_bare_cell_;
  std::map<size_t, std::string> written_;  // By column.
  size_t new_columns_ = 0;
};

}  // namespace

std::vector<Replacement> HeaderEdits(std::string_view header, const TableFormat& table,
                                     std::span<const AddedField> added) {
  RowEditor editor(header, table);
  for (const AddedField& field : added) {
    if (std::ranges::count(table.header, field.name) == 0) editor.Set(field.name, field.name);
  }
  return std::move(editor).Edits();
}

std::vector<Replacement> RowEdits(std::string_view row, const TableFormat& table,
                                  std::span<const TextPart> parts,
                                  std::span<const AddedField> added, const RecordChange& change) {
  RowEditor editor(row, table);
  for (const TextPart& part : parts) {
    if (!change.cuts.empty())
      editor.Cut(*table.texts[part.field], CutsWithin(change.cuts, part.span));
  }
  for (size_t i = 0; i < added.size(); ++i) {
    const std::string& value = change.values[i];
    editor.Set(added[i].name,
               added[i].kind == AddedField::Kind::kId && WouldRun(value) ? "'" + value : value);
  }
  return std::move(editor).Edits();
}

}  // namespace nearkin
