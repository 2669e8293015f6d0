#include "query/essays/review/decision.h"

#include <algorithm>
#include <map>

#include "indexer/input/records/table.h"
#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

using Member = std::string Decision::*;

std::map<size_t, Member> ColumnsOf(const TableRow& row) {
  // "file" and "author" head the essays in the CSV of a check.
  static const std::map<std::string, Member> kHeadings = {
      {"essay", &Decision::essay},       {"file", &Decision::essay},
      {"author", &Decision::essay},      {"student", &Decision::essay},
      {"source", &Decision::source},     {"label", &Decision::label},
      {"passage", &Decision::passage},   {"reason", &Decision::reason},
      {"reviewer", &Decision::reviewer}, {"date", &Decision::date}};
  std::map<size_t, Member> columns;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const auto heading = kHeadings.find(FoldName(row.cells[i]));
    if (heading != kHeadings.end()) columns[i] = heading->second;
  }
  return columns;
}

bool IsHeader(const TableRow& row) {
  const std::map<size_t, Member> columns = ColumnsOf(row);
  const auto has = [&](Member member) {
    return std::ranges::any_of(columns, [&](auto& column) { return column.second == member; });
  };
  // Without a column of essays, a misspelt heading would make each row one for the whole class.
  return has(&Decision::essay) && has(&Decision::reason) &&
         (has(&Decision::source) || has(&Decision::passage));
}

}  // namespace

absl::StatusOr<std::vector<Decision>> ReadDecisions(const Input& input) {
  NK_ASSIGN_OR_RETURN(const std::vector<TableRow> rows, ReadTable(input));
  const auto header = std::ranges::find_if(rows, IsHeader);
  if (header == rows.end()) {
    return BadInput("{}: found no row of headings. Begin it with: essay,source,passage,reason",
                    input.name);
  }
  const std::map<size_t, Member> columns = ColumnsOf(*header);
  std::vector<Decision> decisions;
  for (auto row = header + 1; row != rows.end(); ++row) {
    Decision& decision = decisions.emplace_back();
    decision.origin = fmt::format("{}:{}", input.name, row->line);
    for (const auto& [column, member] : columns) {
      if (column < row->cells.size() && !row->cells[column].empty())
        decision.*member = row->cells[column];
    }
    if (decision.reason.empty()) return BadInput("{}: give a reason.", decision.origin);
    if (decision.source.empty() && decision.passage.empty())
      return BadInput("{}: name the source or quote the passage to dismiss.", decision.origin);
  }
  return decisions;
}

}  // namespace nearkin
