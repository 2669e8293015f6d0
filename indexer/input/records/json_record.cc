// simdjson reads nearly every record. RapidJSON checks the rest, which are then read as they are
// spelled: those that need repair, Python's NaN, huge numbers, and records for which simdjson would
// reserve gigabytes.
#include "indexer/input/records/json_record.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <simdjson.h>

#include <charconv>

#include "indexer/input/records/json_text.h"
#include "indexer/input/records/value_reader.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

static_assert(JsonRecordParser::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr size_t kMaxFastBytes = size_t{2} << 20;

// A Value in simdjson's tree.
struct JsonNode {
  using Type = simdjson::dom::element_type;

  ValueKind kind() const {
    switch (element.type()) {
      case Type::STRING:
        return ValueKind::kText;
      case Type::OBJECT:
        return ValueKind::kObject;
      case Type::ARRAY:
        return ValueKind::kList;
      case Type::NULL_VALUE:
        return ValueKind::kNull;
      case Type::BOOL:
        return ValueKind::kBoolean;
      default:
        return ValueKind::kNumber;
    }
  }

  void ForEachMember(auto take) const {
    const simdjson::dom::object object = element.get_object().value_unsafe();
    for (const auto [name, value] : object) take(name, JsonNode{value});
  }

  void ForEachElement(auto take) const {
    const simdjson::dom::array array = element.get_array().value_unsafe();
    for (const simdjson::dom::element value : array) take(JsonNode{value});
  }

  std::string_view Text(ValueScratch& scratch) const {
    if (element.is_string()) return element.get_string().value_unsafe();
    scratch.rounded |= element.type() != Type::INT64;
    if (scratch.rounded) return {};
    char digits[24];
    const int64_t number = element.get_int64().value_unsafe();
    return scratch.NewString().assign(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }

  std::string_view Name(ValueScratch& scratch) const { return Text(scratch); }

  bool AppendFloats(std::vector<float>& floats) const {
    bool numbers = true;
    ForEachElement([&](const JsonNode& node) {
      double number = 0;
      numbers &= node.element.get(number) == simdjson::SUCCESS;
      floats.push_back(static_cast<float>(number));
    });
    return numbers;
  }

  simdjson::dom::element element;
};

// What ReadRecord() makes of the usual record, in one pass: its text is one string and its id a
// string or a small integer, each a member under its exact name. False for any other.
bool ReadUsual(const JsonNode& root, const InputOptions& options, ValueScratch& scratch,
               Record& record) {
  if (options.text_fields.size() != 1 || !options.extra_field.empty() ||
      !options.vector_field.empty()) {
    return false;
  }
  bool usual = options.id_field != options.text_fields[0];
  scratch.rounded = false;
  root.ForEachMember([&](std::string_view name, const JsonNode& value) {
    if (name.empty()) {
      usual = false;
    } else if (name == options.text_fields[0]) {
      usual &= value.element.is_string();
      record.text = value.Text(scratch);
    } else if (name == options.id_field) {
      record.id = value.Text(scratch);
    } else {
      usual &= !options.other_fields && !BeginsPath(name, options.id_field);
    }
  });
  record.present = TextPresent(0) | (record.id ? kIdPresent : 0);
  if (usual && record.text && !scratch.rounded) return true;
  record.text.reset();
  return false;
}

struct DepthCounter : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, DepthCounter> {
  bool StartArray() { return ++depth <= kMaxMarkupDepth; }
  bool StartObject() { return StartArray(); }
  bool EndArray(unsigned) { return depth-- > 0; }
  bool EndObject(unsigned) { return EndArray(0); }

  size_t depth = 0;
};

absl::Status CheckSyntax(std::string copy) {
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseNanAndInfFlag;
  DepthCounter counter;
  rapidjson::InsituStringStream stream(copy.data());
  rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, counter);
  if (counter.depth > kMaxMarkupDepth) {
    return OverLimit("the JSON is nested deeper than the limit of {}. Flatten it.",
                     kMaxMarkupDepth);
  }
  // RapidJSON takes a NUL for the end.
  if (result && stream.Tell() < copy.size()) {
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  if (result) return absl::OkStatus();
  return BadInput("not valid JSON at byte {}: {} Fix or remove the record.", result.Offset() + 1,
                  rapidjson::GetParseError_En(result.Code()));
}

absl::Status CheckObject(std::string_view json) {
  if (!Trim(json).starts_with('{')) return BadInput("not a JSON object. Fix or remove the record.");
  // A huge record is copied only to tell where its fault is.
  if (CheckSyntax(WithEmptyStrings(json, /*pad=*/false)).ok()) return absl::OkStatus();
  return CheckSyntax(WithEmptyStrings(json, /*pad=*/true));
}

}  // namespace

struct JsonRecordParser::State {
  simdjson::dom::parser parser;
};

JsonRecordParser::JsonRecordParser() : state_(std::make_unique<State>()) {}
JsonRecordParser::JsonRecordParser(JsonRecordParser&&) noexcept = default;
JsonRecordParser& JsonRecordParser::operator=(JsonRecordParser&&) noexcept = default;
JsonRecordParser::~JsonRecordParser() = default;

absl::Status JsonRecordParser::Parse(std::string_view json, const InputOptions& options,
                                     RecordBuilder& builder, Record& record) {
  JsonNode root;
  was_object_ = json.size() <= kMaxFastBytes &&
                state_->parser.parse(json.data(), json.size(), /*realloc_if_needed=*/false)
                        .get(root.element) == simdjson::SUCCESS &&
                root.element.is_object();
  if (was_object_ && ReadUsual(root, options, builder.scratch, record)) return absl::OkStatus();
  const JsonText spelled(json);
  if (was_object_) return ReadRecord(root, spelled, options, builder, record);
  NK_RETURN_IF_ERROR(CheckObject(json));
  was_object_ = true;
  return ReadRecord(spelled, spelled, options, builder, record);
}

}  // namespace nearkin
