#include "indexer/input/records/workbook.h"

#include <algorithm>

#include "indexer/input/formats/office.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

using Node = pugi::xml_node;

// A few bytes of a file can name a far column, or a long text that many cells share.
constexpr size_t kMostTableBytes = 64 << 20;

// Of a string, which is plain or in runs. Its phonetic guides are no part of it.
std::string TextOf(Node string) {
  std::string text = Child(string, "t").child_value();
  for (const Node run : string) {
    if (Name(run) == "r") text += Child(run, "t").child_value();
  }
  return text;
}

std::string ValueOf(Node cell, const std::vector<std::string>& shared) {
  const std::string_view type = Attribute(cell, "t");
  const pugi::xml_text value = Child(cell, "v").text();
  if (type == "inlineStr") return TextOf(Child(cell, "is"));
  if (value.empty() || type == "e") return "";  // An error, such as #N/A.
  if (type == "s") return value.as_uint() < shared.size() ? shared[value.as_uint()] : "";
  // Some programs write 1234567.0, or 1.2345678E7.
  return type.empty() || type == "n" ? fmt::format("{}", value.as_double()) : value.get();
}

// "C5" is in column 2. A cell without a name follows the one before it.
size_t ColumnOf(Node cell, size_t next) {
  size_t column = 0;
  for (const char letter : Attribute(cell, "r").substr(0, 3)) {
    if (letter < 'A' || letter > 'Z') break;
    column = 26 * column + (letter - 'A' + 1);
  }
  return column == 0 ? next : column - 1;
}

std::string OpenSheet(const OfficePart& workbook) {
  unsigned skipped =
      Child(Child(workbook.root, "bookViews"), "workbookView").attribute("activeTab").as_uint();
  for (const Node sheet : Child(workbook.root, "sheets")) {
    if (Name(sheet) == "sheet" && skipped-- == 0) return workbook.relations.Target(sheet);
  }
  return "";
}

}  // namespace

absl::StatusOr<std::vector<TableRow>> ReadWorkbook(std::string_view bytes) {
  NK_ASSIGN_OR_RETURN(Package package, Package::Open(bytes));
  if (!package.HasUnder("xl/")) return NotATable();
  NK_ASSIGN_OR_RETURN(const OfficePart workbook, MainPart(package, "xl/workbook.xml"));
  NK_ASSIGN_OR_RETURN(const Node sheet, package.Xml(OpenSheet(workbook)));
  NK_ASSIGN_OR_RETURN(const Node strings,
                      package.Xml(workbook.relations.OfKind("sharedStrings", "sharedStrings.xml")));
  std::vector<std::string> shared;
  for (const Node string : strings) {
    if (Name(string) == "si") shared.push_back(TextOf(string));
  }
  std::vector<TableRow> rows;
  size_t size = 0;
  std::string decoded;
  for (const Node row : Child(sheet, "sheetData")) {
    std::vector<std::string> cells;
    size_t next = 0;
    for (const Node cell : row) {
      if (Name(cell) != "c") continue;
      const size_t column = ColumnOf(cell, next);
      next = column + 1;
      const std::string value = ValueOf(cell, shared);
      size += value.size();
      if (!Trim(value).empty() && column >= cells.size()) {
        size += (next - cells.size()) * sizeof(std::string);
        cells.resize(column);
        cells.emplace_back(Trim(Decode(value, "UTF-8", decoded)));
      }
      if (size > kMostTableBytes)
        return OverLimit("its table is over the limit of {} MiB.", kMostTableBytes >> 20);
    }
    if (cells.empty()) continue;
    const uint64_t after = rows.empty() ? 1 : rows.back().line + 1;
    rows.push_back({row.attribute("r").as_ullong(after), std::move(cells)});
  }
  return rows;
}

}  // namespace nearkin
