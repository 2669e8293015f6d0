#include "core/embed/json_file.h"

#include <simdjson.h>
#include <unistd.h>

#include <bit>

#include "core/base/hash.h"
#include "core/platform/mapped_file.h"

namespace nearkin {

using simdjson::dom::element;

struct JsonElement {
  static JsonValue Wrap(element from) {
    JsonValue value;
    if (!from.is_null()) value.element_ = std::bit_cast<decltype(value.element_)>(from);
    return value;
  }

  template <typename T>
  static std::optional<T> As(JsonValue value) {
    T typed;
    if (!value || std::bit_cast<element>(value.element_).get(typed)) return std::nullopt;
    return typed;
  }
};

JsonValue JsonValue::operator[](std::string_view key) const {
  const auto object = JsonElement::As<simdjson::dom::object>(*this);
  element member;
  return object && !object->at_key(key).get(member) ? JsonElement::Wrap(member) : JsonValue();
}

JsonValue JsonValue::operator[](size_t index) const {
  const auto array = JsonElement::As<simdjson::dom::array>(*this);
  element item;
  return array && !array->at(index).get(item) ? JsonElement::Wrap(item) : JsonValue();
}

std::string_view JsonValue::Text() const {
  return JsonElement::As<std::string_view>(*this).value_or("");
}

std::optional<double> JsonValue::Number() const { return JsonElement::As<double>(*this); }

std::optional<uint64_t> JsonValue::Count() const { return JsonElement::As<uint64_t>(*this); }

bool JsonValue::Flag(bool fallback) const {
  return JsonElement::As<bool>(*this).value_or(fallback);
}

std::vector<JsonValue> JsonValue::Items() const {
  std::vector<JsonValue> items;
  if (const auto array = JsonElement::As<simdjson::dom::array>(*this)) {
    items.reserve(array->size());
    for (const element item : *array) items.push_back(JsonElement::Wrap(item));
  }
  return items;
}

void JsonValue::ForEachMember(absl::FunctionRef<void(std::string_view, JsonValue)> visit) const {
  if (const auto object = JsonElement::As<simdjson::dom::object>(*this)) {
    for (const auto [key, value] : *object) visit(key, JsonElement::Wrap(value));
  }
}

absl::StatusOr<JsonFile> JsonFile::Read(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path));
  return Parse(file.bytes(), path);
}

absl::StatusOr<JsonFile> JsonFile::ReadIfPresent(const std::string& path) {
  return access(path.c_str(), F_OK) == 0 ? Read(path) : JsonFile();
}

absl::StatusOr<JsonFile> JsonFile::Parse(std::string_view text, const std::string& path) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto document = std::make_shared<simdjson::dom::document>();
  simdjson::dom::parser parser;
  element root;
  if (text.empty() || parser.parse_into_document(*document, text.data(), text.size()).get(root))
    return DamagedModel(path, "it is not valid JSON");
  JsonFile file;
  file.document_ = document;
  file.root_ = JsonElement::Wrap(root);
  file.hash_ = HashBytes(text);
  return file;
}

absl::Status DamagedModel(std::string_view path, std::string_view cause) {
  return BadInput("{}: the model is damaged: {}. Download it again.", path, cause);
}

absl::Status UnsupportedModel(std::string_view path, std::string_view feature) {
  return BadInput(
      "{}: nearkin cannot run a model with {}. Name a BERT or XLM-RoBERTa sentence encoder that "
      "has a WordPiece or Unigram tokenizer, and mean or CLS pooling.",
      path, feature);
}

}  // namespace nearkin
