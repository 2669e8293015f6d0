#include "server/api/json_body.h"

#include "indexer/exchange.h"
#include "indexer/input/records/json_record.h"
#include "server/tasks/document_batch.h"

namespace nearkin::server {
namespace {

absl::StatusOr<Record> Parse(std::string_view object, const InputOptions& options) {
  thread_local JsonRecordParser parser;
  thread_local RecordBuilder builder;
  builder.scratch.Clear();
  Record record;
  const absl::Status status = parser.Parse(object, options, builder, record);
  // That remedy is for a file.
  if (const std::string_view message = Message(status); !status.ok())
    return BadRequest("{}", message.substr(0, message.find(" Fix or remove the record.")));
  if (!record.loss.ok()) return BadRequest("`{}` must be valid UTF-8.", options.text_fields[0]);
  return record;
}

// In a file, a number will do for a text. In a request it is a mistake.
absl::Status CheckTypes(std::string_view object, const InputOptions& options) {
  if (!object.starts_with('{')) return BadRequest("a document must be an object.");
  NK_ASSIGN_OR_RETURN(const std::vector<JsonPart> members, SplitJson(object));
  for (const auto& [name, value] : members) {
    if (value.starts_with('"')) continue;
    if (name == options.text_fields[0]) return BadRequest("`{}` must be a string.", name);
    if (name == options.id_field && value.find_first_not_of("-0123456789") != value.npos)
      return BadRequest("`{}` must be a string or a whole number.", name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NewDocument> ReadQuery(std::string_view object, const InputOptions& options) {
  NK_ASSIGN_OR_RETURN(const Record record, Parse(object, options));
  return NewDocument{.text = record.text.value_or(""), .vector = AsBytes(record.vector)};
}

absl::Status ReadDocument(std::string_view object, const InputOptions& options,
                          std::string_view fallback_id, std::string& batch) {
  NK_RETURN_IF_ERROR(CheckTypes(object, options));
  NK_ASSIGN_OR_RETURN(const Record record, Parse(object, options));
  Document document = {.id = record.id.value_or(fallback_id)};
  if (document.id.empty()) return BadRequest("`{}` is required.", options.id_field);
  FillDocument(record, absl::OkStatus(), document);
  if (!document.problem.ok()) return BadRequest("{}", Message(document.problem));
  AppendSent(document, batch);
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadDocuments(std::string_view name, std::string_view array,
                                          InputOptions options, bool numbered) {
  options.extra_field = kExportField;
  NK_ASSIGN_OR_RETURN(const std::vector<JsonPart> elements, SplitJson(array));
  std::string batch;
  batch.reserve(array.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    const absl::Status status =
        ReadDocument(elements[i].value, options, numbered ? std::to_string(i) : "", batch);
    if (!status.ok()) return At(fmt::format("`{}[{}]`", name, i), status);
  }
  return batch;
}

}  // namespace nearkin::server
