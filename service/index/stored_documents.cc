#include "service/index/stored_documents.h"

#include "indexer/exchange.h"
#include "indexer/record_fields.h"
#include "storage/index/record_stream.h"

namespace nearkin {

absl::StatusOr<std::optional<StoredDocument>> GetDocument(const Snapshot& index,
                                                          std::string_view label,
                                                          std::string_view id) {
  DocumentReader reader(index);
  NK_ASSIGN_OR_RETURN(const auto number, reader.Find(label, id));
  if (!number) return std::nullopt;
  NK_ASSIGN_OR_RETURN(const std::string_view text, reader.Text());
  const std::string& vector_field = index.parameters().vector_field;
  return StoredDocument{
      std::string(label), std::string(id),
      std::string(text),  UnpackFields(reader.record().fields),
      vector_field,       vector_field.empty() ? "" : VectorAsJson(reader.record().vector)};
}

void WriteJson(const StoredDocument& document, JsonWriter& json) {
  json.BeginObject().Field("id", document.id).Field("text", document.text);
  if (!document.vector.empty()) json.Key(document.vector_field).Raw(document.vector);
  // Only beside `fields` is a label taken for one when the document is sent back.
  if (!document.label.empty()) json.Field("label", document.label);
  if (!document.fields.empty() || !document.label.empty())
    json.Key("fields").Raw(document.fields.empty() ? "{}" : document.fields);
  json.EndObject().EndLine();
}

absl::StatusOr<std::optional<uint64_t>> ListDocuments(
    const Snapshot& index, const ListOptions& options,
    absl::FunctionRef<absl::Status(ListedDocument&&)> take) {
  NK_ASSIGN_OR_RETURN(const FieldFilter filter, FieldFilter::Parse(options.where));
  RecordStream stream(index, std::min<uint64_t>(options.from, index.next_number()));
  for (uint64_t taken = 0;;) {
    NK_ASSIGN_OR_RETURN(const bool more, stream.Next());
    if (!more) return std::nullopt;
    const StoredRecord& record = stream.record();
    if ((options.label && record.label != *options.label) || !filter.Passes(record.fields))
      continue;
    if (taken++ == options.limit) return stream.number();
    NK_RETURN_IF_ERROR(take({std::string(record.label), std::string(record.id), record.text_bytes,
                             UnpackFields(record.fields)}));
  }
}

void WriteJson(const ListedDocument& document, JsonWriter& json) {
  json.BeginObject().Field("id", document.id).Field("bytes", document.bytes);
  if (!document.label.empty()) json.Field("label", document.label);
  if (!document.fields.empty()) json.Key("fields").Raw(document.fields);
  json.EndObject().EndLine();
}

}  // namespace nearkin
