// Block::AppendAnnotated(): a file's records with more fields, and every other byte as it was.
#include <algorithm>

#include "core/base/json_writer.h"
#include "indexer/input/block_content.h"
#include "indexer/input/reader.h"

namespace nearkin {
namespace {

// Where in `raw` the last character that is not one of `skipped` ends.
size_t EndWithout(std::string_view raw, std::string_view skipped, const Encoding& encoding) {
  size_t end = raw.size();
  const auto is_skipped = [&](char c) {
    return raw.substr(0, end).ends_with(Encode({&c, 1}, encoding.name));
  };
  while (end > 0 && std::ranges::any_of(skipped, is_skipped)) end -= encoding.unit;
  return end;
}

std::string Cell(std::string_view text, const Dialect& dialect) {
  // A spreadsheet would run an id that begins as a formula does.
  const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != text.npos;
  const bool quoted =
      dialect.quoting && text.find_first_of(std::string("\"\r\n") + dialect.separator) != text.npos;
  std::string cell = std::string(quoted ? "\"" : "") + (formula ? "'" : "");
  for (const char c : text) {
    if (quoted && (c == '"' || (c == '\\' && dialect.backslashes))) cell += c;
    cell += !quoted && (c == dialect.separator || c == '\r' || c == '\n') ? ' ' : c;
  }
  return quoted ? cell + '"' : cell;
}

// Where the fields go in a row, and their bytes. A row may have fewer cells than the header, or
// empty ones beyond it.
std::pair<size_t, std::string> ForRow(BlockContent& block, std::string_view raw,
                                      std::span<const std::string_view> cells) {
  const RecordFormat& format = *block.records.format;
  const Dialect& dialect = format.table.dialect;
  size_t at = EndWithout(raw, "\r\n", format.encoding);
  std::string decoded;
  std::string unquoted;
  SplitRow(Decode(raw, format.encoding.name, decoded), dialect, block.cells, unquoted);
  const size_t width = format.table.header.size();
  for (size_t extra = block.cells.size(); extra > width && block.cells[extra - 1].empty();
       --extra) {
    if (EndWithout(raw.substr(0, at), {&dialect.separator, 1}, format.encoding) < at)
      at -= format.encoding.unit;
  }
  std::string added(width - std::min(width, block.cells.size()), dialect.separator);
  for (const std::string_view cell : cells) added += dialect.separator + Cell(cell, dialect);
  // A row that had to be converted says what the file's encoding is.
  const bool recognised = format.encoding.name.empty() && !decoded.empty();
  return {at, Encode(added, recognised ? RecogniseEncoding(raw) : format.encoding.name)};
}

std::pair<size_t, std::string> ForJson(const RecordFormat& format, std::string_view raw,
                                       std::span<const Annotation> fields, JsonWriter& json) {
  json.Clear();
  json.BeginObject();
  for (const Annotation& field : fields)
    field.literal ? json.Key(field.name).Raw(field.value) : json.Field(field.name, field.value);
  const std::string added = "," + std::string(json.text().substr(1));
  return {EndWithout(raw, " \t\r\n", format.encoding) - format.encoding.unit,
          Encode(added, format.encoding.name)};
}

}  // namespace

void Block::AppendAnnotated(std::span<Annotation> fields, absl::FunctionRef<bool(size_t)> fill,
                            Buffer<char>& out) {
  const RecordRun& run = content_->records;
  const char* from = bytes().data();
  std::vector<std::string_view> cells;
  JsonWriter json;
  const auto annotate = [&](std::string_view record, std::string_view Annotation::*part) {
    if (run.format->kind == InputKind::kLines) return;
    cells.clear();
    for (const Annotation& field : fields) cells.push_back(field.*part);
    const auto [at, added] = run.format->kind == InputKind::kTable
                                 ? ForRow(*content_, record, cells)
                                 : ForJson(*run.format, record, fields, json);
    Append(out, std::string_view(from, record.data() + at));
    Append(out, added);
    from = record.data() + at;
  };
  if (run.header)
    annotate(bytes().substr(run.header->begin, run.header->end - run.header->begin),
             &Annotation::name);
  for (size_t i = 0; i < size(); ++i) {
    if (fill(i)) {
      annotate(raw(i), &Annotation::value);
      continue;
    }
    Append(out, std::string_view(from, raw(i).data()));
    from = raw(i).data() + raw(i).size();
  }
  Append(out, std::string_view(from, bytes().data() + bytes().size()));
}

}  // namespace nearkin
