#include "server/tasks/document_batch.h"

#include <rapidjson/document.h>

#include <optional>

#include "indexer/exchange.h"
#include "server/tasks/json_parts.h"

namespace nearkin::server {
namespace {

struct Wrapped {
  std::string_view fields;
  std::string label;
};

// Nothing unless `members` has an object `fields`, and beside it at most a string `label`.
std::optional<Wrapped> Unwrap(std::string_view members) {
  if (members.find("\"fields\"") == std::string_view::npos) return std::nullopt;
  const absl::StatusOr<std::vector<JsonPart>> parts = SplitJson(members);
  if (!parts.ok()) return std::nullopt;
  Wrapped wrapped;
  for (const auto& [name, value] : *parts) {
    if (name == "fields" && value.starts_with('{')) {
      wrapped.fields = value;
      continue;
    }
    rapidjson::Document label;
    if (name != "label" || !label.Parse(value.data(), value.size()).IsString()) return std::nullopt;
    wrapped.label.assign(label.GetString(), label.GetStringLength());
  }
  if (wrapped.fields.empty()) return std::nullopt;
  return wrapped;
}

}  // namespace

void AppendSent(const Document& document, std::string& batch) {
  const std::optional<Wrapped> wrapped = Unwrap(document.fields);
  NewDocument sent = Import(document, wrapped ? std::string_view(wrapped->label) : "");
  if (wrapped)
    sent.fields = wrapped->fields.find('"') == std::string_view::npos ? "" : wrapped->fields;
  AppendToBatch(sent, batch);
}

}  // namespace nearkin::server
