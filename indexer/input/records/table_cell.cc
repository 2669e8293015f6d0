#include "indexer/input/records/table_cell.h"

#include <algorithm>

namespace nearkin {

std::string QuotedCell(std::string_view text, const Dialect& dialect) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' || (c == '\\' && dialect.backslashes) ? 2 : 1, c);
  return cell + '"';
}

std::string TableCell(std::string_view text, const Dialect& dialect) {
  const auto ends_cell = [&](char c) { return c == dialect.separator || c == '\r' || c == '\n'; };
  if (dialect.quoting && (text.find('"') != text.npos || std::ranges::any_of(text, ends_cell))) {
    return QuotedCell(text, dialect);
  }
  std::string cell(text);
  std::ranges::replace_if(cell, ends_cell, ' ');
  return cell;
}

std::string SpreadsheetCell(std::string_view text) {
  if (text.empty()) return {};
  std::string harmless;
  bool at_start = true;
  for (char c : text) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
    if (at_start && (c == '=' || c == '+' || c == '-' || c == '@')) harmless += '\'';
    harmless += c;
    // Where lists are separated by semicolons, a spreadsheet starts a cell at each, quoted or not.
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
  }
  return QuotedCell(harmless, Dialect());
}

}  // namespace nearkin
