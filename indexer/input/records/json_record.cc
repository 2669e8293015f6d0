// simdjson reads nearly every line. RapidJSON takes the rest: lines that need repair, Python's
// NaN, huge numbers, and lines for which simdjson would reserve gigabytes.
#include "indexer/input/records/json_record.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text/utf8.h"
#include "indexer/input/records/json_members.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

static_assert(JsonRecordParser::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr size_t kMaxFastBytes = size_t{2} << 20;
constexpr size_t kMaxPathBytes = 1024;

// One wanted field, and the best member for it so far.
struct Field {
  enum Match { kNone, kOtherCase, kExact };

  // Whether the member at `path` is now the best. Of equals the last wins, as in other readers.
  bool Take(std::string_view path) {
    if (path.size() != name.size() || name.empty()) return false;
    const Match now = path == name ? kExact : EqualIgnoringCase(path, name) ? kOtherCase : kNone;
    if (now == kNone || now < match) return false;
    match = now;
    value.reset();
    return true;
  }

  void Store(std::string_view text) { value = storage.assign(text); }

  std::string_view name;
  Match match;
  std::optional<std::string_view> value;
  std::string storage;
};

enum FieldIndex { kText, kId, kExtra };
using Fields = std::array<Field, 3>;

void Reset(Fields& fields, const InputOptions& options) {
  fields[kText].name = options.text_fields[0];
  fields[kId].name = options.id_field;
  fields[kExtra].name = options.extra_field;
  for (Field& field : fields) {
    field.match = Field::kNone;
    field.value.reset();
  }
}

// False if the line is one for RapidJSON.
bool ReadMembers(std::string_view line, simdjson::dom::object object, std::string_view prefix,
                 Fields& fields) {
  using Type = simdjson::dom::element_type;
  std::string joined;
  for (const auto [key, value] : object) {
    const std::string_view path = prefix.empty() ? key : joined.assign(prefix).append(key);
    const Type type = value.type();
    bool leads_on = false;
    for (Field& field : fields) {
      leads_on |= field.name.size() > path.size() && field.name[path.size()] == '.';
      if (!field.Take(path)) continue;
      char digits[32];
      if (type == Type::STRING) {
        field.value = value.get_string().value_unsafe();
      } else if (type == Type::INT64) {
        const int64_t number = value.get_int64().value_unsafe();
        field.Store({digits, std::to_chars(digits, std::end(digits), number).ptr});
      } else if (type == Type::DOUBLE || type == Type::UINT64) {
        // As spelled, since a double has only 17 digits.
        const std::vector<std::string_view> spelled = FindJsonValues(line, path);
        if (spelled.size() != 1) return false;
        field.value = spelled[0];
      } else if (type != Type::NULL_VALUE) {
        return false;
      }
    }
    if (leads_on && type == Type::OBJECT &&
        !ReadMembers(line, value.get_object().value_unsafe(), std::string(path) + ".", fields)) {
      return false;
    }
  }
  return true;
}

class MemberHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MemberHandler> {
 public:
  explicit MemberHandler(Fields& fields) : fields_(fields) {}

  bool too_deep() const { return prefixes_.size() + arrays_ > kMaxMarkupDepth; }
  const std::vector<std::string>& names() const { return names_; }

  bool Key(const char* key, unsigned size, bool) {
    path_.resize(prefixes_.back());
    path_ += Truncate({key, size}, kMaxPathBytes);
    return true;
  }
  bool Null() { return Member(std::nullopt); }
  bool Bool(bool value) { return Member(value ? "true" : "false", /*textual=*/false); }
  // Numbers come here too, as they were spelled.
  bool String(const char* text, unsigned size, bool) { return Member({{text, size}}); }
  bool RawNumber(const char* text, unsigned size, bool) {
    return std::string_view(text, size) == "NaN" ? Null() : Member({{text, size}});
  }
  bool StartArray() {
    Member(std::nullopt);
    ++arrays_;
    return !too_deep();
  }
  bool EndArray(unsigned) {
    --arrays_;
    return true;
  }
  bool StartObject() {
    if (!prefixes_.empty()) path_ += '.';
    prefixes_.push_back(path_.size());
    return !too_deep();
  }
  bool EndObject(unsigned) {
    prefixes_.pop_back();
    return true;
  }

 private:
  bool Member(std::optional<std::string_view> value, bool textual = true) {
    if (arrays_ > 0) return true;
    if (names_.size() <= kMaxListedFields) names_.push_back(path_);
    for (Field& field : fields_) {
      if (field.Take(path_) && value && (textual || &field != &fields_[kText])) field.value = value;
    }
    return true;
  }

  Fields& fields_;
  std::string path_;
  std::vector<size_t> prefixes_;  // For each open object, how much of path_ leads to it.
  size_t arrays_ = 0;
  std::vector<std::string> names_;
};

// Where each \uNNNN that is half of a surrogate pair, with no other half, begins.
std::vector<size_t> LoneSurrogates(std::string_view line) {
  const auto half = [&](size_t at) {
    unsigned unit = 0;
    if (at + 6 <= line.size() && line.substr(at, 2) == "\\u") {
      std::from_chars(&line[at + 2], &line[at + 2] + 4, unit, 16);
    }
    return unit & 0xFC00;
  };
  std::vector<size_t> places;
  for (size_t at = 0; (at = line.find('\\', at)) != std::string_view::npos; at += 2) {
    if (half(at) == 0xD800 && half(at + 6) == 0xDC00) {
      at += 6;
    } else if (half(at) == 0xD800 || half(at) == 0xDC00) {
      places.push_back(at);
    }
  }
  return places;
}

// The line with U+FFFD for its lone surrogates and stray bytes.
std::string ReplaceFaults(std::string_view line, const std::vector<size_t>& surrogates) {
  std::string patched(line);
  for (const size_t at : surrogates) patched.replace(at, 6, "\\uFFFD");
  if (IsUtf8(patched)) return patched;
  std::string decoded;
  Decode(patched, "UTF-8", decoded);
  return decoded;
}

// The line with them spelled out instead, so that ids stay distinct.
std::string SpellFaults(std::string_view line) {
  const std::string escaped = EscapeName(line);
  const std::vector<size_t> surrogates = LoneSurrogates(escaped);
  std::string spelled;
  for (size_t at = 0; at < escaped.size(); ++at) {
    if (escaped[at] == '\\' && at + 1 < escaped.size()) {
      if (escaped[at + 1] == 'x' || std::ranges::binary_search(surrogates, at)) spelled += '\\';
      spelled += escaped[at++];
    }
    spelled += escaped[at];
  }
  return spelled;
}

// Unescapes in place, so that a huge line costs one copy. The fields are then views of `line`.
absl::Status ReadWithRapidJson(std::string& line, const InputOptions& options, Fields& fields) {
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseNanAndInfFlag;
  Reset(fields, options);
  if (!Trim(line).starts_with('{')) return BadInput("not a JSON object. Fix or remove the line.");
  MemberHandler handler(fields);
  rapidjson::InsituStringStream stream(line.data());
  rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, handler);
  if (handler.too_deep()) {
    return OverLimit("the JSON is nested deeper than the limit of {}. Flatten it.",
                     kMaxMarkupDepth);
  }
  // RapidJSON takes a NUL for the end.
  if (result && stream.Tell() < line.size()) {
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  if (!result) {
    return BadInput("not valid JSON at byte {}: {} Fix or remove the line.", result.Offset() + 1,
                    rapidjson::GetParseError_En(result.Code()));
  }
  if (fields[kText].match == Field::kNone) return NoTextField(options, handler.names());
  if (!fields[kText].value) {
    return BadInput("its \"{}\" is null or not text. Fix or remove the line.",
                    options.text_fields[0]);
  }
  return absl::OkStatus();
}

absl::Status ReadUnusual(std::string_view line, const InputOptions& options, Fields& fields,
                         std::string& copy, bool& lossy) {
  const std::vector<size_t> surrogates = LoneSurrogates(line);
  const bool utf8 = IsUtf8(line);
  if (utf8 && surrogates.empty()) return ReadWithRapidJson(copy = line, options, fields);
  NK_RETURN_IF_ERROR(ReadWithRapidJson(copy = SpellFaults(line), options, fields));
  const std::string id(fields[kId].value.value_or(""));
  const size_t spelled_size = fields[kText].value->size();
  NK_RETURN_IF_ERROR(ReadWithRapidJson(copy = ReplaceFaults(line, surrogates), options, fields));
  if (fields[kId].value) fields[kId].Store(id);
  // A fault is longer spelled than replaced. Half an emoji in a text of some length loses nothing.
  const size_t growth = spelled_size - fields[kText].value->size();
  lossy = growth > 0 && (!utf8 || 4 * growth > fields[kText].value->size());
  return absl::OkStatus();
}

}  // namespace

struct JsonRecordParser::State {
  simdjson::dom::parser parser;
  Fields fields;
  std::string copy;  // Of a line that RapidJSON reads.
};

JsonRecordParser::JsonRecordParser() : state_(std::make_unique<State>()) {}
JsonRecordParser::JsonRecordParser(JsonRecordParser&&) noexcept = default;
JsonRecordParser& JsonRecordParser::operator=(JsonRecordParser&&) noexcept = default;
JsonRecordParser::~JsonRecordParser() = default;

bool JsonRecordParser::has_text_field() const {
  return state_->fields[kText].match != Field::kNone;
}

absl::Status JsonRecordParser::Parse(std::string_view line, const InputOptions& options,
                                     Record& record) {
  Fields& fields = state_->fields;
  if (state_->copy.capacity() > kMaxFastBytes) std::string().swap(state_->copy);
  Reset(fields, options);
  record.lossy = false;
  simdjson::dom::object object;
  if (line.size() > kMaxFastBytes ||
      state_->parser.parse(line.data(), line.size(), /*realloc_if_needed=*/false).get(object) ||
      !ReadMembers(line, object, "", fields) || !fields[kText].value) {
    NK_RETURN_IF_ERROR(ReadUnusual(line, options, fields, state_->copy, record.lossy));
  }
  record.text = fields[kText].value;
  record.id = fields[kId].value;
  record.extra = fields[kExtra].value;
  return absl::OkStatus();
}

}  // namespace nearkin
