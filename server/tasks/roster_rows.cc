#include "server/tasks/roster_rows.h"

#include "indexer/input/records/table_cell.h"

namespace nearkin::server {

std::string JoinRoster(const RosterRows& rows) {
  std::string csv = "\uFEFF";
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row)
      csv += (&cell == row.data() ? "" : ",") + QuotedCell(cell, Dialect());
    csv += "\r\n";
  }
  return csv;
}

RosterRows SplitRoster(std::string_view csv) {
  RosterRows rows;
  std::vector<std::string> row;
  bool quoted = false;
  for (size_t i = 0; i < csv.size(); ++i) {
    if (csv[i] == '"') {
      quoted = !quoted;
      if (!quoted) continue;
      if (!row.empty() && csv[i - 1] == '"') {  // A quote that is doubled.
        row.back() += '"';
      } else {
        row.emplace_back();
      }
    } else if (quoted) {
      row.back() += csv[i];
    } else if (csv[i] == '\n') {
      rows.push_back(std::move(row));
      row.clear();
    }
  }
  return rows;
}

}  // namespace nearkin::server
