#include "indexer/record_fields.h"

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "storage/index/record.h"

namespace nearkin {
namespace {

enum class Kind { kNull, kBoolean, kNumber, kString, kObject, kArray };

struct JsonValue {
  std::string_view path;  // The names that lead to it, joined by dots. Arrays add nothing.
  size_t depth;
  Kind kind;
  std::string_view text;  // As a number or a literal is spelled, or a string's characters.
};

using Visit = absl::FunctionRef<void(const JsonValue&)>;

// A handler of RapidJSON's events.
class Walker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Walker> {
 public:
  explicit Walker(Visit visit) : visit_(visit) {}

  bool Null() { return Give(Kind::kNull, "null"); }
  bool Bool(bool value) { return Give(Kind::kBoolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, size_t size, bool) { return Give(Kind::kNumber, {text, size}); }
  bool String(const char* text, size_t size, bool) { return Give(Kind::kString, {text, size}); }
  bool StartObject() { return Open(Kind::kObject); }
  bool StartArray() { return Open(Kind::kArray); }
  bool EndObject(size_t) { return Close(); }
  bool EndArray(size_t) { return Close(); }
  bool Key(const char* text, size_t size, bool) {
    path_.resize(open_.back());
    if (open_.size() > 1) path_ += '.';
    path_.append(text, size);
    return true;
  }

 private:
  bool Give(Kind kind, std::string_view text) {
    visit_({path_, open_.size(), kind, text});
    return true;
  }
  bool Open(Kind kind) {
    Give(kind, "");
    open_.push_back(path_.size());
    return true;
  }
  bool Close() {
    path_.resize(open_.back());
    open_.pop_back();
    return true;
  }

  Visit visit_;
  std::string path_;
  absl::InlinedVector<size_t, 8> open_;  // The length of the path of each.
};

// Gives every value at any depth. False if it is not JSON.
bool Walk(std::string_view json, Visit visit) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag |
                              rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseValidateEncodingFlag;
  rapidjson::MemoryStream stream(json.data(), json.size());
  Walker walker(visit);
  return !rapidjson::Reader().Parse<kFlags>(stream, walker).IsError() &&
         stream.Tell() == json.size();
}

std::optional<long double> NumberIn(std::string_view text) {
  long double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool whole = error == std::errc() && end == text.end() && std::isfinite(number);
  return whole ? std::optional(number) : std::nullopt;
}

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// Whether a bare value goes on to another condition, as "en AND year>2020" does.
bool HoldsCondition(std::string_view value) {
  if (value.starts_with('"') || value.starts_with('[')) return false;
  constexpr std::string_view kJoiners[] = {" and ", " AND ", " or ", " OR ", "&&", "||", ","};
  for (const std::string_view joiner : kJoiners) {
    const size_t at = value.find(joiner);
    if (at == value.npos) continue;
    // A name and then a sign. What has another mark first, as a URL has, is a value.
    const std::string_view rest = value.substr(at + joiner.size());
    if (rest.find_first_of("=<>") < rest.find_first_of("/?&:;#")) return true;
  }
  return false;
}

// JSON gives exactly its values. Bare text gives itself and, in a list, what its commas separate.
std::vector<std::string> ValuesIn(std::string_view text, bool is_list) {
  std::vector<std::string> values;
  const auto take = [&](const JsonValue& value) {
    if (value.kind < Kind::kObject) values.emplace_back(value.text);
  };
  if ((text.starts_with('"') || text.starts_with('[')) && Walk(text, take)) return values;
  values = {std::string(text)};
  if (!is_list || text.find(',') == text.npos) return values;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(',', begin), text.size());
    values.emplace_back(Trimmed(text.substr(begin, end - begin)));
  }
  return values;
}

}  // namespace

bool IsObjectOnOneLine(std::string_view json) {
  return json.starts_with('{') && json.ends_with('}') && json.find('\n') == json.npos &&
         json.find('\r') == json.npos && Walk(json, [](const JsonValue&) {});
}

bool HasAnyMember(std::string_view object, std::initializer_list<std::string_view> names) {
  bool found = false;
  Walk(object, [&](const JsonValue& value) {
    found |= value.depth == 1 && std::ranges::count(names, value.path) > 0;
  });
  return found;
}

std::optional<std::string_view> OnlyMember(std::string_view object, std::string_view name) {
  constexpr size_t kPunctuation = 4;  // {"":
  if (object.size() <= name.size() + kPunctuation || object.substr(2, name.size()) != name)
    return std::nullopt;
  const std::string_view value =
      Trimmed(object.substr(0, object.size() - 1).substr(name.size() + kPunctuation));
  return IsObjectOnOneLine(value) ? std::optional(value) : std::nullopt;
}

struct FieldFilter::Value : JsonValue {};

absl::StatusOr<FieldFilter::Condition> FieldFilter::Condition::Parse(std::string_view spelled) {
  const absl::Status bad = BadRequest(
      "`where` cannot use \"{}\". Write NAME=VALUE, or use !=, <, <=, > or >=; NAME or !NAME asks "
      "whether the field is there.",
      spelled);
  std::string_view rest = Trimmed(spelled);
  Condition condition;
  condition.negated = rest.starts_with('!');
  rest.remove_prefix(condition.negated ? 1 : 0);
  const size_t name_end = std::min(rest.find_first_of("!=<>"), rest.size());
  condition.path = Trimmed(rest.substr(0, name_end));
  rest.remove_prefix(name_end);
  if (condition.path.empty() || condition.path.starts_with('{')) return bad;
  if (rest.empty() && condition.path.starts_with('"')) {
    condition.path = ValuesIn(condition.path, /*is_list=*/false).front();
  } else if (rest.empty() && condition.path.find_first_of(": ") != std::string::npos) {
    return BadRequest(
        "`where` cannot use \"{}\". Write NAME=VALUE. To ask whether a field of just this name is "
        "there, put it in double quotes.",
        spelled);
  }
  if (rest.empty()) return condition;

  const std::string_view sign = rest.substr(0, std::min<size_t>(rest.find_first_not_of("!=<>"), 2));
  constexpr std::string_view kSigns[] = {"=", "==", "!=", "<", "<=", ">", ">="};
  if (condition.negated || std::ranges::count(kSigns, sign) == 0) return bad;
  condition.negated = sign == "!=";
  condition.below = sign.starts_with('<');
  condition.equal = sign.ends_with('=');
  condition.above = sign.starts_with('>');
  const bool is_range = condition.below || condition.above;
  const std::string_view value = Trimmed(rest.substr(sign.size()));
  if (HoldsCondition(value)) {
    return BadRequest(
        "`where` cannot use \"{}\". Give each condition apart, and all must hold. If this is one "
        "value, put it in double quotes.",
        spelled);
  }
  for (std::string& text : ValuesIn(value, !is_range)) {
    if (is_range && text.empty()) return bad;
    const std::optional<long double> number = NumberIn(text);
    condition.operands.push_back({std::move(text), number});
  }
  return condition;
}

bool FieldFilter::Condition::IsMetBy(const Value& value) const {
  if (!below && !equal && !above) return value.kind != Kind::kNull;
  const bool is_range = below || above;
  if (value.kind >= Kind::kObject || (is_range && value.kind < Kind::kNumber)) return false;
  // A table's cells are strings, so a range reads numbers in them. But "007" is not equal to 7.
  const std::optional<long double> number =
      is_range || value.kind == Kind::kNumber ? NumberIn(value.text) : std::nullopt;
  // "2021-05-01" is above 2020, and "unknown" is not.
  const bool has_digits = value.text.find_first_of("0123456789") == 0;
  return std::ranges::any_of(operands, [&](const Operand& operand) {
    if (is_range && operand.number && !number && !has_digits) return false;
    const std::partial_ordering order =
        number && operand.number ? *number <=> *operand.number : value.text <=> operand.text;
    return (below && std::is_lt(order)) || (equal && std::is_eq(order)) ||
           (above && std::is_gt(order));
  });
}

absl::StatusOr<FieldFilter> FieldFilter::Parse(std::span<const std::string> conditions) {
  FieldFilter filter;
  for (const std::string& spelled : conditions) {
    NK_ASSIGN_OR_RETURN(filter.conditions_.emplace_back(), Condition::Parse(spelled));
  }
  return filter;
}

bool FieldFilter::Test(std::string_view stored) const {
  absl::InlinedVector<bool, 8> met(conditions_.size());
  Walk(UnpackFields(stored), [&](const JsonValue& value) {
    for (size_t i = 0; i < met.size(); ++i) {
      if (!met[i] && value.path == conditions_[i].path) met[i] = conditions_[i].IsMetBy({value});
    }
  });
  return std::ranges::equal(met, conditions_, std::not_equal_to(), {}, &Condition::negated);
}

}  // namespace nearkin
