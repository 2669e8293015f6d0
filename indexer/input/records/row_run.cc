#include "indexer/input/records/row_run.h"

#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

absl::StatusOr<std::optional<RowRange>> NextRows(const RowStream& stream, RowRange last) {
  constexpr size_t kBytesForEachRow = 32;
  RowRange rows = std::move(last);
  if (!rows.batch || rows.end == rows.batch->texts.size()) {
    NK_ASSIGN_OR_RETURN(std::optional<RowBatch> batch, stream());
    if (!batch) return std::nullopt;
    rows = {.batch = std::make_shared<const RowBatch>(*std::move(batch)),
            .rows_before = rows.rows_before + rows.end};
    rows.rows_before += rows.batch->rows_skipped;
  }
  rows.begin = rows.end;
  for (size_t bytes = 0; bytes < kBlockBytes && rows.end < rows.batch->texts.size();) {
    if (!rows.batch->vectors.empty()) bytes += rows.batch->vectors[rows.end].size_bytes();
    bytes += kBytesForEachRow + rows.batch->texts[rows.end++].value_or("").size();
  }
  return rows;
}

uint64_t RowRun::held_bytes() const {
  // Only the last row can be large.
  return size() == 0 ? 0 : rows_.batch->texts[rows_.end - 1].value_or("").size();
}

absl::Status RowRun::ParseRow(size_t row, const InputOptions& options, Record& record) {
  const RowBatch& batch = *rows_.batch;
  const auto name = [&](const auto& column, std::string& storage) {
    std::optional<std::string_view> value = column.empty() ? std::nullopt : column[row];
    if (value && !IsUtf8(*value)) value = storage = EscapeName(*value);
    return value;
  };
  record.id = name(batch.ids, id_);
  record.extra = name(batch.extras, extra_);
  record.present = batch.present;
  if (!batch.faults.empty() && !batch.faults[row].empty())
    return BadInput("{}", EscapeName(batch.faults[row]));
  if (!batch.texts[row]) return BadInput("its text is null. Fix or remove the row.");
  const std::string_view text = *batch.texts[row];
  if (text.size() > kMaxInputBytes) return TooLarge("text");
  if (!batch.fields.empty()) record.fields = batch.fields[row];
  if (!options.vector_field.empty()) {
    std::vector<float>& floats = builder_.BeginVector();
    if (!batch.vectors.empty()) floats.assign(batch.vectors[row].begin(), batch.vectors[row].end());
    NK_RETURN_IF_ERROR(builder_.EndVector(/*numbers=*/true, options, record));
  }
  record.text = text;
  if (!batch.parts.empty()) record.parts = batch.parts[row];
  if (IsUtf8(text)) return absl::OkStatus();

  // Repairs move the borders of the parts.
  const TextPart whole = {{0, static_cast<uint32_t>(text.size())}, 0};
  size_t all_replaced = 0, replaced = 0;
  builder_.scratch.Clear();
  builder_.BeginText();
  for (const TextPart& part : record.parts.empty() ? std::span(&whole, 1) : record.parts) {
    builder_.AddText(Decode(text.substr(part.span.begin, part.span.size()), "UTF-8",
                            builder_.scratch.NewString(), &replaced),
                     part.field, part.prompt);
    all_replaced += replaced;
  }
  NK_RETURN_IF_ERROR(builder_.EndText(record));
  if (IsLossy(all_replaced, *record.text)) record.loss = Garbled();
  return absl::OkStatus();
}

void RowRun::Parse(size_t i, const InputOptions& options, Document& document) {
  const size_t row = rows_.begin + i;
  document.file = input_->name;
  document.line = rows_.rows_before + row + 1;
  document.raw = rows_.batch->texts[row].value_or("");
  Record record;
  FillDocument(record, ParseRow(row, options, record), document);
  document.id = record.id      ? *record.id
                : input_->rows ? NumberedId("", document.line - 1, id_)
                               : NumberedId(input_->name, document.line, id_);
}

}  // namespace nearkin
