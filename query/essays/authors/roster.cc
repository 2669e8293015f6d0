#include "query/essays/authors/roster.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "indexer/input/records/table.h"
#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

enum class Column { kName, kFirstName, kLastName, kId, kFile, kGroup };
using Columns = std::multimap<Column, size_t>;

// More students than this do not write one essay. They are a section, or have no group.
constexpr size_t kLargestGroup = 8;

// The headings that course systems export. Folded words without their spaces, each between bars.
constexpr std::pair<Column, std::string_view> kHeadings[] = {
    {Column::kName, "|name|names|fullname|student|students|studentname|author|pupil|learner|"},
    {Column::kFirstName, "|firstname|first|givenname|forename|vorname|prenom|nombre|"},
    {Column::kLastName, "|lastname|last|surname|familyname|nachname|nom|apellido|apellidos|"},
    {Column::kId,
     "|id|studentid|idnumber|studentnumber|studentno|userid|canvasuserid|sisuserid|sisloginid|"
     "loginid|login|username|user|email|emailaddress|identifier|orgdefinedid|matrikelnummer|"},
    {Column::kFile, "|file|files|filename|path|filepath|folder|document|datei|fichier|archivo|"},
    {Column::kGroup,
     "|group|groups|groupname|groupnumber|groupno|groupid|team|teamname|gruppe|groupe|grupo|"}};
// What people and spreadsheets write in a cell that they mean to be empty.
constexpr std::string_view kBlanks =
    "|0|na|nan|no|none|null|nil|nogroup|nogroups|noteam|defaultgroup|alone|solo|individual|tbd|";
// Rows of Canvas's gradebook.
constexpr std::string_view kNoStudents = "|pointspossible|studenttest|teststudent|";

bool IsAmong(std::string_view cell, std::string_view list) {
  return list.find(fmt::format("|{}|", NameLetters(cell))) != list.npos;
}

Columns ColumnsOf(const TableRow& row) {
  Columns columns;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    for (const auto& [column, headings] : kHeadings) {
      if (IsAmong(row.cells[i], headings)) columns.emplace(column, i);
    }
  }
  return columns;
}

std::vector<std::string> Cells(const TableRow& row, const Columns& columns, Column column) {
  std::vector<std::string> cells;
  for (const auto& [kind, i] : columns) {
    if (kind == column && i < row.cells.size() && !NameWords(row.cells[i]).empty())
      cells.push_back(row.cells[i]);
  }
  return cells;
}

std::string UnlessBlank(const std::string& code) { return IsAmong(code, kBlanks) ? "" : code; }

RosterEntry EntryOf(const TableRow& row, const Columns& columns) {
  const auto first = [&](Column column) {
    const std::vector<std::string> cells = Cells(row, columns, column);
    return cells.empty() ? std::string() : cells.front();
  };
  RosterEntry entry{.name = first(Column::kName),
                    .files = Cells(row, columns, Column::kFile),
                    .group = UnlessBlank(FoldCode(first(Column::kGroup)))};
  // Beside "First name" alone, "Name" is the last one.
  const std::string given = first(Column::kFirstName);
  const std::string family =
      columns.contains(Column::kLastName) ? first(Column::kLastName) : entry.name;
  if (!given.empty() && !family.empty() && !family.starts_with(given + " ")) {
    entry.name = given + " " + family;
  } else if (entry.name.empty()) {
    entry.name = given + family;
  }
  for (const std::string& cell : Cells(row, columns, Column::kId)) {
    std::string id = UnlessBlank(FoldId(cell));
    if (id.empty()) continue;
    entry.ids.push_back(std::move(id));
    if (entry.number.empty()) entry.number = cell;
    if (entry.name.empty()) entry.name = cell;
  }
  return entry;
}

// The names in a column, or in two, that stand in some file's path.
class NameSpotter {
 public:
  explicit NameSpotter(std::span<const NamedFile> files) {
    for (const NamedFile& file : files) paths_ += NameLetters(file.path) + "/";
  }

  bool Fits(const std::string& name) const {
    return IsFullName(name) &&
           std::ranges::any_of(RunTogether(FoldName(name)), [&](const std::string& turn) {
             return paths_.find(turn) != paths_.npos;
           });
  }

  // Empty unless half of the rows, and at least two, fit with a name of their own.
  Columns FindNameColumns(std::span<const TableRow> rows) const {
    Columns best;
    size_t most = std::max<size_t>(1, (rows.size() - 1) / 2);
    for (size_t i = 0; i < rows.back().cells.size(); ++i) {
      for (const Columns& columns :
           {Columns{{Column::kName, i}},
            Columns{{Column::kFirstName, i}, {Column::kLastName, i + 1}}}) {
        std::set<std::string> names;
        for (const TableRow& row : rows) {
          if (const std::string name = EntryOf(row, columns).name; Fits(name)) names.insert(name);
        }
        if (names.size() > most) best = columns;
        most = std::max(most, names.size());
      }
    }
    return best;
  }

 private:
  std::string paths_;
};

// The word for "none" is not known in every language. It is the value that very many rows have, or
// the only one without a number.
void DissolveFalseGroups(std::vector<RosterEntry>& roster, std::vector<std::string>& notes) {
  std::map<std::string, size_t> sizes;
  for (const RosterEntry& entry : roster) {
    if (!entry.group.empty()) ++sizes[entry.group];
  }
  const auto numbered = [](const auto& group) {
    return group.first.find_first_of("0123456789") != std::string::npos;
  };
  const size_t plain = sizes.size() - std::ranges::count_if(sizes, numbered);
  const bool odd_one = plain == 1 && sizes.size() > 2;
  std::erase_if(sizes, [&](const auto& group) {
    return group.second <= kLargestGroup && (!odd_one || numbered(group) || group.second == 1);
  });
  for (RosterEntry& entry : roster) {
    if (sizes.contains(entry.group)) entry.group.clear();
  }
  for (const auto& [group, size] : sizes) {
    notes.push_back(fmt::format(
        "The roster's group \"{}\" does not look like a team that wrote one essay, so its {} "
        "students were compared with each other. To join them, give each the same \"file\".",
        group, size));
  }
}

}  // namespace

absl::StatusOr<std::vector<RosterEntry>> ReadRoster(const Input& input,
                                                    std::span<const NamedFile> files,
                                                    std::vector<std::string>& notes) {
  NK_ASSIGN_OR_RETURN(const std::vector<TableRow> table, ReadTable(input));
  const auto header = std::ranges::max_element(
      table, {}, [](const TableRow& row) { return ColumnsOf(row).size(); });
  Columns columns = header == table.end() ? Columns() : ColumnsOf(*header);
  const bool headed = !columns.empty();
  std::span<const TableRow> rows(headed ? header + 1 : table.begin(), table.end());
  if (!rows.empty() && (!headed || columns.begin()->first > Column::kLastName)) {
    const NameSpotter spotter(files);
    if (const Columns names = spotter.FindNameColumns(rows); !names.empty()) {
      if (!headed && !spotter.Fits(EntryOf(rows.front(), names).name)) rows = rows.subspan(1);
      columns.insert(names.begin(), names.end());
      notes.push_back(fmt::format(
          "{}: no column is headed \"name\", so names were read from column {}{}. Columns of ids, "
          "files or groups count only under the headings \"id\", \"file\" and \"group\".",
          input.name, names.begin()->second + 1, names.size() > 1 ? " and the next" : ""));
    }
  }
  if (columns.empty() || (columns.size() == 1 && columns.begin()->first >= Column::kFile)) {
    return BadInput(
        "{}: no column is headed \"name\" or \"id\". Give the roster a header row such as "
        "name,id,file,group; any but one of the first two can be left out.",
        input.name);
  }

  std::vector<RosterEntry> roster;
  std::map<std::string, size_t> places;
  for (const TableRow& row : rows) {
    if (headed && row.cells == header->cells) continue;
    RosterEntry entry = EntryOf(row, columns);
    if ((entry.name.empty() && entry.files.empty()) || IsAmong(entry.name, kNoStudents)) continue;
    // A student has a row for each file. Without files, a second row is a second student.
    const std::string key = fmt::format(
        "{}/{}/{}/{}", FoldName(entry.name), fmt::join(entry.ids, "/"), entry.group,
        entry.name.empty() || (entry.files.empty() && entry.ids.empty()) ? row.line : 0);
    const auto [place, added] = places.emplace(key, roster.size());
    if (added) {
      roster.push_back(std::move(entry));
    } else {
      std::ranges::move(entry.files, std::back_inserter(roster[place->second].files));
    }
  }
  if (roster.empty())
    return BadInput("{}: no students are listed below the header row.", input.name);
  DissolveFalseGroups(roster, notes);
  return roster;
}

}  // namespace nearkin
