#include "service/request_json.h"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include "core/base/json_writer.h"

namespace nearkin {
namespace {

using Type = Field::Type;

std::string_view TextOf(const rapidjson::Value& value) {
  return {value.GetString(), value.GetStringLength()};
}

absl::Status SetValue(const Field& field, const rapidjson::Value& value, Fields& fields) {
  const bool takes_number = field.type == Type::kInteger || field.type == Type::kNumber;
  if (field.type == Type::kSwitch) {
    if (!value.IsBool()) return BadRequest("`{}` must be true or false.", field.name);
    if (value.GetBool()) return fields.Set(field, "true");
    // Unless it names another default, false is as absent.
    return field.shown_default.empty() ? absl::OkStatus() : fields.Set(field, "false");
  }
  if (value.IsNumber() && (takes_number || field.type == Type::kSize)) {
    return fields.Set(field, value.IsUint64() ? fmt::to_string(value.GetUint64())
                                              : fmt::to_string(value.GetDouble()));
  }
  if (value.IsString() && !takes_number) return fields.Set(field, std::string(TextOf(value)));
  return BadRequest("`{}` must be a {}{}.", field.name, takes_number ? "number" : "string",
                    field.repeated ? ", or an array of them" : "");
}

absl::Status SetMember(std::string_view name, const rapidjson::Value& value, Fields& fields) {
  NK_ASSIGN_OR_RETURN(const Field* field, fields.Find(name));
  if (value.IsNull()) return absl::OkStatus();
  if (!value.IsArray() || !field->repeated) return SetValue(*field, value, fields);
  for (const auto& item : value.GetArray()) NK_RETURN_IF_ERROR(SetValue(*field, item, fields));
  return absl::OkStatus();
}

absl::Status Parse(std::string_view what, std::string_view json, rapidjson::Document& document) {
  document.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag>(json.data(),
                                                                                      json.size());
  if (!document.HasParseError()) return absl::OkStatus();
  return BadRequest("{} is not JSON at byte {}: {}", what, document.GetErrorOffset(),
                    rapidjson::GetParseError_En(document.GetParseError()));
}

}  // namespace

absl::Status ReadFields(std::string_view json, Fields& fields) {
  rapidjson::Document document;
  NK_RETURN_IF_ERROR(Parse("the request", json, document));
  if (!document.IsObject()) return BadRequest("the request must be a JSON object.");
  for (const auto& [name, value] : document.GetObject()) {
    if (const auto field = fields.Find(TextOf(name)); !field.ok()) {
      std::string message(Message(field.status()));
      for (const Field& each : fields.all()) {
        if (!each.argument.empty())
          message += fmt::format(" The argument {} is \"{}\".", each.argument, each.name);
      }
      return BadRequest("{}", message);
    }
    NK_RETURN_IF_ERROR(SetMember(TextOf(name), value, fields));
  }
  return fields.CheckComplete();
}

absl::Status ReadField(std::string_view name, std::string_view json, Fields& fields) {
  rapidjson::Document document;
  NK_RETURN_IF_ERROR(Parse(fmt::format("`{}`", name), json, document));
  return SetMember(name, document, fields);
}

std::string FormatFields(const Fields& fields, const Fields& defaults, Incidentals incidentals) {
  JsonWriter json;
  json.BeginObject();
  for (size_t i = 0; const Field& field : fields.all()) {
    const std::vector<std::string> values = field.get();
    if (values == defaults.all()[i++].get()) continue;
    if (field.incidental && incidentals == Incidentals::kLeaveOut) continue;
    const bool quoted =
        field.type == Type::kText || field.type == Type::kPath || field.type == Type::kChoice;
    json.Key(field.name);
    if (field.repeated) json.BeginArray();
    for (const std::string& value : values) quoted ? json.Value(value) : json.Raw(value);
    if (field.repeated) json.EndArray();
  }
  return std::string(json.EndObject().text());
}

}  // namespace nearkin
