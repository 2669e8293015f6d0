#include "server/api/json_body.h"

#include "indexer/exchange.h"
#include "indexer/input/records/json_record.h"
#include "server/tasks/document_batch.h"

namespace nearkin::server {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

class Splitter {
 public:
  explicit Splitter(std::string_view json) : json_(json) {}

  absl::StatusOr<std::vector<JsonPart>> Split() {
    const bool object = Take('{');
    if (!object && !Take('[')) return Expected("an object");
    const char close = object ? '}' : ']';
    std::vector<JsonPart> parts;
    while (!Take(close)) {
      if (!parts.empty() && !Take(',')) return Expected(fmt::format("a comma or {}", close));
      if (parts.size() == kMostJsonParts)
        return OverLimit("there are more than {} values. Send JSON Lines.", kMostJsonParts);
      JsonPart& part = parts.emplace_back();
      if (object) {
        if (Peek() != '"') return Expected("a name in quotes");
        NK_ASSIGN_OR_RETURN(const std::string_view quoted, Value());
        part.name = quoted.substr(1, quoted.size() - 2);
        if (!Take(':')) return Expected("a colon");
      }
      NK_ASSIGN_OR_RETURN(part.value, Value());
    }
    if (Peek() == '{')
      return BadRequest("this is not JSON. JSON Lines need Content-Type: application/x-ndjson.");
    if (at_ < json_.size()) return Expected("the end");
    return parts;
  }

 private:
  char Peek() {
    at_ = std::min(json_.find_first_not_of(kSpace, at_), json_.size());
    return at_ < json_.size() ? json_[at_] : '\0';
  }
  bool Take(char wanted) { return Peek() == wanted && ++at_; }

  absl::StatusOr<std::string_view> Value() {
    const char first = Peek();
    const size_t begin = at_;
    if (first != '"' && first != '{' && first != '[') {
      at_ = std::min(json_.find_first_of(std::string_view(",]} \t\r\n\0", 8), at_), json_.size());
      if (at_ == begin) return Expected("a value");
      return json_.substr(begin, at_ - begin);
    }
    size_t depth = 0;
    do {
      if (at_ == json_.size()) return Expected("more");
      const char c = json_[at_++];
      if (c == '"' && !SkipString()) return Expected("a closing quote");
      if (c == '}' || c == ']') --depth;
      if ((c == '{' || c == '[') && ++depth == kMostJsonDepth)
        return BadRequest("the JSON is nested deeper than the limit of {}.", kMostJsonDepth);
    } while (depth > 0);
    return json_.substr(begin, at_ - begin);
  }

  bool SkipString() {
    for (size_t quote = at_; (quote = json_.find('"', quote)) != json_.npos; ++quote) {
      const size_t backslashes = quote - 1 - json_.find_last_not_of('\\', quote - 1);
      if (backslashes % 2 == 1) continue;
      at_ = quote + 1;
      return true;
    }
    return false;
  }

  absl::Status Expected(std::string_view what) const {
    return BadRequest("this is not JSON: expected {} at byte {}.", what, at_);
  }

  const std::string_view json_;
  size_t at_ = 0;
};

absl::StatusOr<Record> Parse(std::string_view object, const InputOptions& options) {
  thread_local JsonRecordParser parser;
  thread_local RecordBuilder builder;
  builder.scratch.Clear();
  Record record;
  const absl::Status status = parser.Parse(object, options, builder, record);
  if (!status.ok()) return BadRequest("{}", Message(status));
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

absl::StatusOr<std::vector<JsonPart>> SplitJson(std::string_view json) {
  return Splitter(json).Split();
}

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
  NewDocument imported = Import(document, "");
  // As answers give them, so that a document can be read, changed and sent back.
  if (const auto fields = OnlyMember(document.fields, "fields"))
    imported.fields = fields->find('"') == fields->npos ? "" : *fields;
  AppendToBatch(imported, batch);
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
