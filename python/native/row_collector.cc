#include "python/native/row_collector.h"

namespace nearkin {
namespace {

// A column stays empty until some row has a value.
template <typename Column, typename Value>
void Put(Column& column, size_t row, const Value& value) {
  column.resize(row);
  column.emplace_back(value);
}

}  // namespace

RowCollector::RowCollector(const InputOptions& options) : options_(options) {
  batch_.present = options.id_field.empty() ? kIdPresent : 0;
  storage_->builder.without_text.emplace();
}

absl::Status RowCollector::Verdict() const {
  if (any_fits_) return absl::OkStatus();
  const FieldList& fields = *storage_->builder.without_text;
  return fields.empty() ? misfit_ : fields.NoTextField(options_.text_fields);
}

void RowCollector::AddRow(const absl::Status& status, const Record& record) {
  ValueScratch& scratch = storage_->builder.scratch;
  const size_t row = size();
  if (absl::IsInvalidArgument(status)) misfit_.Update(status);
  any_fits_ |= !absl::IsInvalidArgument(status);
  batch_.present |= record.present;
  batch_.texts.push_back(status.ok() ? record.text : std::nullopt);
  if (record.id) Put(batch_.ids, row, record.id);
  if (record.extra) Put(batch_.extras, row, record.extra);
  if (!status.ok()) return Put(batch_.faults, row, scratch.NewString().assign(Message(status)));
  bytes_ += record.text->size() + record.vector.size_bytes() + record.fields.size();
  if (!record.fields.empty()) Put(batch_.fields, row, scratch.NewString().assign(record.fields));
  if (const auto parts = record.parts; parts.size() > 1)
    Put(batch_.parts, row, storage_->parts.emplace_back(parts.begin(), parts.end()));
  if (const auto vector = record.vector; !vector.empty())
    Put(batch_.vectors, row, storage_->vectors.emplace_back(vector.begin(), vector.end()));
}

RowBatch RowCollector::Take(std::shared_ptr<const void> owner) && {
  const auto fill = [&](auto&... columns) { (columns.resize(columns.empty() ? 0 : size()), ...); };
  fill(batch_.ids, batch_.extras, batch_.faults, batch_.fields, batch_.parts, batch_.vectors);
  storage_->owner = std::move(owner);
  batch_.owner = std::move(storage_);
  return std::move(batch_);
}

}  // namespace nearkin
