#include "indexer/input/records/record_run.h"

#include <algorithm>
#include <span>

#include "core/text/analyzer.h"
#include "indexer/input/records/system_prompt.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

absl::Status RecordRun::ParseTableRow(std::string_view row, const InputOptions& options,
                                      Record& record) {
  const TableFormat& table = format_->table;
  if (!SplitRow(row, table.dialect, cells_, unquoted_)) {
    return BadInput("{}", kUnpairedQuotes);
  }
  if (IsOneBareCell(row, table, cells_.size())) cells_ = {Trim(row)};
  while (cells_.size() > table.header.size() && Trim(cells_.back()).empty()) cells_.pop_back();
  if (cells_.size() > table.header.size() || cells_.size() < table.least_cells) {
    return BadInput("the row has {} cells and the header {}. Quote any cell that holds a {}.",
                    cells_.size(), table.header.size(),
                    cells_.size() > table.header.size() ? "separator" : "line end");
  }
  const auto cell = [&](std::optional<size_t> column) -> std::optional<std::string_view> {
    if (!column || *column >= cells_.size() || Trim(cells_[*column]).empty()) return std::nullopt;
    return Trim(cells_[*column]);
  };
  record.id = cell(table.id);
  record.extra = cell(table.extra);
  record.present = record.id ? kIdPresent : 0;
  builder_.BeginText();
  for (size_t field = 0; field < table.texts.size(); ++field) {
    if (!table.texts[field]) continue;
    record.present |= TextPresent(field);
    // Two names that differ in letter case can mean one column.
    if (std::ranges::count(std::span(table.texts).first(field), table.texts[field]) == 0)
      builder_.AddText(cells_[*table.texts[field]], field,
                       IsPromptField(options.text_fields[field]));
  }
  NK_RETURN_IF_ERROR(builder_.EndText(record));
  if (table.vector) NK_RETURN_IF_ERROR(builder_.SetVector(cells_[*table.vector], options, record));
  if (!options.other_fields) return absl::OkStatus();
  builder_.BeginOthers();
  for (size_t column = 0; column < cells_.size(); ++column) {
    const std::string& name = table.header[column];
    if (!name.empty() && RecordBuilder::IsOther(name, options))
      builder_.AddOther(name).Value(cells_[column]);
  }
  builder_.EndOthers(record);
  return absl::OkStatus();
}

absl::Status RecordRun::ParseRecord(std::string_view raw, const InputOptions& options,
                                    Record& record) {
  const RecordFormat& format = *format_;
  builder_.scratch.Clear();
  if (format.json() && format.encoding.utf8()) return json_.Parse(raw, options, builder_, record);
  if (format.kind == RecordFormat::Kind::kWarc) return warc_.Parse(raw, options, builder_, record);
  size_t replaced = 0;
  std::string_view text = Decode(raw, format.encoding.name, decoded_, &replaced);
  if (text.size() > kMaxDocumentBytes) return TooLarge("record");
  if (format.json()) {
    decoded_.reserve(text.size() + JsonRecordParser::kPadding);
    NK_RETURN_IF_ERROR(json_.Parse(decoded_, options, builder_, record));
  } else if (format.kind == RecordFormat::Kind::kTable) {
    NK_RETURN_IF_ERROR(ParseTableRow(text, options, record));
  } else {
    while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
    record.text = text;
  }
  if (IsLossy(replaced, text)) record.loss = Garbled();
  return absl::OkStatus();
}

void RecordRun::Parse(size_t i, const InputOptions& options, Document& document) {
  document.file = format_->name;
  document.line = first_line_ + places_[i].lines_before;
  document.raw = raw(i);
  Record record;
  if (last_unread_ && i + 1 == size()) {
    FillDocument(record, last_unread_->ok() ? TooLarge("record") : *last_unread_, document);
    if (last_unread_->ok()) document.problem = absl::OkStatus();
  } else {
    FillDocument(record, ParseRecord(document.raw, options, record), document);
  }
  // A page is the same file as another whenever each was fetched.
  if (document.layout != nullptr) document.raw = warc_.content();
  const bool has_id = record.id && !record.id->empty();
  document.id = has_id ? *record.id : NumberedId(document.file, document.line, id_);
  document.anonymous = !has_id && format_->piped;
}

}  // namespace nearkin
