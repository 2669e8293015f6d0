#include "server/tasks/document_batch.h"

#include <rapidjson/document.h>

#include "indexer/exchange.h"
#include "server/tasks/json_parts.h"

namespace nearkin::server {

void AppendSent(const Document& document, std::string& batch) {
  NewDocument sent = Import(document, "");
  std::string_view fields;
  rapidjson::Document label;
  bool has_others = document.fields.find("\"fields\"") == std::string_view::npos;
  const auto members = has_others ? std::vector<JsonPart>()
                                  : SplitJson(document.fields).value_or(std::vector<JsonPart>());
  for (const auto& [name, value] : members) {
    if (name == "fields" && value.starts_with('{')) {
      fields = value;
    } else {
      has_others |= name != "label" || !label.Parse(value.data(), value.size()).IsString();
    }
  }
  if (!has_others && !fields.empty()) {
    sent.fields = fields.find('"') == fields.npos ? "" : fields;
    if (label.IsString()) sent.label = {label.GetString(), label.GetStringLength()};
  }
  AppendToBatch(sent, batch);
}

}  // namespace nearkin::server
