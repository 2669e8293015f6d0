// Writes the table of endpoints as OpenAPI 3.1.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "core/base/json_writer.h"
#include "server/api/endpoint.h"
#include "server/data/accounts.h"
#include "service/version.h"

namespace nearkin::server {

// schemas.json, by way of the build.
extern const std::string_view kSchemas;

namespace {

using Type = Field::Type;

void WriteReference(std::string_view name, JsonWriter& json) {
  json.BeginObject().Field("$ref", fmt::format("#/components/schemas/{}", name)).EndObject();
}

// The members of the schema of one value.
void WriteValue(const Field& field, bool nullable, JsonWriter& json) {
  constexpr const char* kTypes[] = {"boolean", "integer", "number", "string",
                                    "string",  "string",  "string"};
  const char* type = kTypes[static_cast<int>(field.type)];
  if (nullable) {
    json.Key("type").BeginArray().Value(type).Value("null").EndArray();
  } else {
    json.Field("type", type);
  }
  if (field.range) json.Field("minimum", field.range->first).Field("maximum", field.range->second);
  if (field.choices.empty()) return;
  json.Key("enum").BeginArray();
  for (const std::string_view choice : field.choices) json.Value(choice);
  if (nullable) json.Null();
  json.EndArray();
}

// In JSON, null is as absent, and one value will do for an array of them.
void WriteOption(const Field& field, bool in_json, JsonWriter& json) {
  // A default may be a sentence, so it stands in the description.
  const std::string& usual = field.shown_default;
  json.BeginObject().Field("description", usual.empty()
                                              ? std::string(field.help)
                                              : fmt::format("{} (default: {})", field.help, usual));
  if (!field.repeated) {
    WriteValue(field, in_json && !field.required, json);
  } else {
    json.Key("type");
    in_json ? json.Raw(R"(["array","string","null"])") : json.Value("array");
    WriteValue(field, /*nullable=*/false, json.Key("items").BeginObject());
    json.EndObject();
  }
  json.EndObject();
}

void WriteParameters(const Endpoint& endpoint, const Fields& options, JsonWriter& json) {
  json.BeginArray();
  for (std::string_view rest = endpoint.path; rest.find('{') != rest.npos;) {
    rest.remove_prefix(rest.find('{') + 1);
    const std::string_view name = rest.substr(0, rest.find('}'));
    json.BeginObject().Field("name", name).Field("in", "path").Field("required", true);
    json.Key("schema").BeginObject().Field("type", "string").Field("minLength", 1);
    if (name == "index") json.Field("pattern", kNamePattern);
    json.EndObject().EndObject();
  }
  for (const Field& field : options.all()) {
    if (!endpoint.takes_parameters()) break;
    json.BeginObject().Field("name", field.name).Field("in", "query");
    WriteOption(field, /*in_json=*/false, json.Field("description", field.help).Key("schema"));
    json.EndObject();
  }
  json.EndArray();
}

// The schema of a JSON body, or else of a multipart one.
void WriteForm(const Endpoint& endpoint, const Fields& options, bool in_json, JsonWriter& json) {
  constexpr std::string_view kFile = R"({"type":"string","format":"binary"})";
  std::vector<std::string_view> required;
  json.BeginObject().Field("type", "object").Key("properties").BeginObject();
  for (const Member& member : in_json ? endpoint.members : std::vector<Member>()) {
    WriteReference(member.schema, json.Key(member.name));
    if (member.required) required.push_back(member.name);
  }
  for (const FileField& file : in_json ? std::vector<FileField>() : endpoint.files) {
    json.Key(file.name).Raw(file.repeated ? fmt::format(R"({{"type":"array","items":{}}})", kFile)
                                          : std::string(kFile));
    if (file.required) required.push_back(file.name);
  }
  for (const Field& field : options.all()) {
    WriteOption(field, in_json, json.Key(field.name));
    if (field.required) required.push_back(field.name);
  }
  json.EndObject().Field("additionalProperties", false).Key("required").BeginArray();
  for (const std::string_view name : required) json.Value(name);
  json.EndArray().EndObject();
}

void WriteBody(const Endpoint& endpoint, const Fields& options, JsonWriter& json) {
  const bool document = endpoint.body == Endpoint::Body::kDocument;
  const bool required =
      document || !endpoint.members.empty() || std::ranges::any_of(options.all(), &Field::required);
  json.BeginObject().Field("required", required).Key("content").BeginObject();
  json.Key("application/json").BeginObject().Key("schema");
  document ? WriteReference("Query", json) : WriteForm(endpoint, options, /*in_json=*/true, json);
  json.EndObject();
  if (!endpoint.files.empty()) {
    WriteForm(endpoint, options, false,
              json.Key("multipart/form-data").BeginObject().Key("schema"));
    json.EndObject();
    if (endpoint.files[0].repeated)
      json.Key("application/x-ndjson").Raw(R"({"schema":{"type":"string","format":"binary"}})");
  }
  json.EndObject().EndObject();
}

void WriteResponse(std::string_view description, std::string_view result, JsonWriter& json) {
  json.BeginObject().Field("description", description).Key("content").BeginObject();
  if (result.find('/') != result.npos) {
    json.Key(result).Raw("{}");
  } else {
    WriteReference(result, json.Key("application/json").BeginObject().Key("schema"));
    json.EndObject();
  }
  json.EndObject().EndObject();
}

void WriteOperation(const Endpoint& endpoint, const Fields& options, JsonWriter& json) {
  constexpr const char* kAccess[] = {"anyone", "reader", "writer", "administrator"};
  json.BeginObject().Field("operationId", endpoint.name).Field("summary", endpoint.summary);
  json.Field("x-access", kAccess[static_cast<int>(endpoint.access)]);
  if (endpoint.access == Access::kAnyone) json.Key("security").Raw("[]");
  WriteParameters(endpoint, options, json.Key("parameters"));
  if (endpoint.body != Endpoint::Body::kNone) WriteBody(endpoint, options, json.Key("requestBody"));
  json.Key("responses").BeginObject();
  WriteResponse("Done", endpoint.result, json.Key(std::to_string(endpoint.status)));
  if (endpoint.method == "PUT" && endpoint.status == 201)
    WriteResponse("It was there already", endpoint.result, json.Key("200"));
  WriteResponse("Refused. The message says why", "Error", json.Key("4XX"));
  WriteResponse("Busy or stopping (503), out of disk (507), or failed", "Error", json.Key("5XX"));
  json.EndObject().EndObject();
}

}  // namespace

std::string DescribeAsOpenApi(const std::vector<Endpoint>& endpoints) {
  JsonWriter json;
  json.BeginObject().Field("openapi", "3.1.0").Key("info").BeginObject().Field("title", "nearkin");
  json.Field("version", Version()).EndObject().Key("security").Raw(R"([{"token":[]}])");
  std::set<std::string_view> paths;
  for (const Endpoint& endpoint : endpoints) paths.insert(endpoint.path);
  json.Key("paths").BeginObject();
  for (const std::string_view path : paths) {
    json.Key(path).BeginObject();
    for (const Endpoint& endpoint : endpoints) {
      if (endpoint.path != path) continue;
      json.Key(absl::AsciiStrToLower(std::string(endpoint.method)));
      endpoint.action.describe(
          [&](const Fields& fields) { WriteOperation(endpoint, fields, json); });
    }
    json.EndObject();
  }
  json.EndObject().Key("components").BeginObject().Key("schemas").Raw(kSchemas);
  json.Key("securitySchemes").Raw(R"({"token":{"type":"http","scheme":"bearer"}})");
  return std::string(json.EndObject().EndObject().text());
}

}  // namespace nearkin::server
