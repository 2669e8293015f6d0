#include "indexer/exchange.h"

#include <fmt/ranges.h>

#include "core/base/bytes.h"
#include "core/base/json_writer.h"
#include "core/vectors/dense_vector.h"
#include "indexer/same_file.h"

namespace nearkin {
namespace {

constexpr std::string_view kNestedFields = "nearkin_fields";

void AppendLine(const StoredRecord& record, std::string_view text, std::string_view vector_field,
                JsonWriter& json, std::string& lines) {
  json.Clear();
  json.BeginObject().Field("id", record.id).Field("text", text);
  if (!record.label.empty() || !record.author.empty()) {
    json.Field(kExportField, fmt::format("{}\t{}", record.label, record.author));
  }
  if (!vector_field.empty()) json.Key(vector_field).Raw(VectorAsJson(record.vector));
  std::string fields = UnpackFields(record.fields);
  if (HasAnyMember(fields, {"id", "text", "fields", kExportField, kNestedFields}) ||
      (!vector_field.empty() && HasAnyMember(fields, {vector_field}))) {
    json.Key(kNestedFields).Raw(std::exchange(fields, {}));
  }
  lines += json.EndObject().text();
  if (fields.find('"') != fields.npos) {
    lines.back() = ',';
    lines.append(fields, 1);
  }
  lines += '\n';
  json.EndLine();
}

}  // namespace

absl::Status Export(const Snapshot& index, const std::optional<std::string>& label,
                    const FieldFilter& filter, Workers& workers, Observer& observer,
                    absl::FunctionRef<absl::Status(std::string_view)> write) {
  std::vector<JsonWriter> writers(workers.slots());
  std::vector<std::string> lines(workers.slots());
  observer.Begin("exporting", index.text_bytes(), Observer::Unit::kBytes);
  return index.ForEachDocument(
      workers, observer,
      [&](DocumentNumber, const StoredRecord& record, std::string_view text, int slot) {
        if ((!label || record.label == *label) && filter.Passes(record.fields))
          AppendLine(record, text, index.parameters().vector_field, writers[slot], lines[slot]);
        return absl::OkStatus();
      },
      [&](int slot) {
        absl::Status status = write(lines[slot]);
        lines[slot].clear();
        return status;
      });
}

absl::StatusOr<std::optional<std::string>> Exporter::Next() {
  constexpr uint64_t kPartBytes = 512 << 10;
  if (ended_) return std::nullopt;
  JsonWriter json;
  std::string lines;
  for (uint64_t bytes = 0; bytes < kPartBytes;) {
    NK_ASSIGN_OR_RETURN(const bool more, records_.Next());
    ended_ = !more;
    if (ended_) break;
    const StoredRecord& record = records_.record();
    bytes += records_.bytes().size() + record.text_bytes;
    if ((label_ && record.label != *label_) || !filter_.Passes(record.fields)) continue;
    const std::optional<std::string_view> text = codec_.Text(record);
    if (!text) return BadRecord(index_, records_.number());
    AppendLine(record, *text, index_.parameters().vector_field, json, lines);
  }
  return lines;
}

std::string VectorAsJson(std::string_view vector) {
  DenseVector numbers;
  numbers.Assign(vector);
  return fmt::format("[{}]", fmt::join(numbers.values(), ","));
}

NewDocument Import(const Document& document, std::string_view label) {
  NewDocument imported = {
      .label = label,
      .id = document.id,
      .text = document.text,
      .anonymous = document.anonymous,
      .fields = OnlyMember(document.fields, kNestedFields).value_or(document.fields),
      .vector = AsBytes(document.vector),
      .file_hash = FileHash(document),
      .partial = document.state == Document::State::kPartial,
      .shows_more = document.shows_more_than_its_text()};
  const std::string_view field = document.extra.value_or("");
  if (const size_t tab = field.find('\t'); tab != field.npos) {
    if (label.empty()) imported.label = field.substr(0, tab);
    imported.author = field.substr(tab + 1);
  }
  return imported;
}

}  // namespace nearkin
