// Reads the fields that InputOptions names from a nested record. field_path.h says what a Value is.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/base/hash.h"
#include "indexer/input/records/field_list.h"
#include "indexer/input/records/record_builder.h"
#include "indexer/input/records/system_prompt.h"

namespace nearkin {

// A text field that has met a value of the wrong kind. The code is kInvalidArgument if another path
// would lead on to text.
template <typename Value>
absl::Status WrongKind(const Value& value, std::string_view path) {
  ValueScratch scratch;
  FieldList found;
  found.AddAll(value, std::string(path), scratch);
  const std::string advice = found.Advice();
  if (advice.empty())
    return BadInput("its \"{}\" is null or not text. Fix or remove the record.", path);
  const ValueKind kind = value.kind();
  return BadRequest("its \"{}\" is {}. {}.", path,
                    kind == ValueKind::kList     ? "a list"
                    : kind == ValueKind::kObject ? "an object"
                                                 : "one text",
                    advice);
}

inline absl::Status BadStep(std::string_view path) {
  return BadRequest(
      "`text_field={}` chooses from a list in a way that is not known. Give [], a place such as "
      "[0], a range such as [1:], or one comparison such as [?role==user] or [?role!=system].",
      path);
}

template <typename Value>
bool IsPromptTurn(const Value& turn) {
  bool prompt = false;
  if (turn.kind() != ValueKind::kObject) return prompt;
  turn.ForEachMember([&](std::string_view name, const Value& role) {
    ValueScratch scratch;
    prompt |=
        NamesRole(name) && role.kind() == ValueKind::kText && IsPromptRole(role.Text(scratch));
  });
  return prompt;
}

// A value and where it stands in its record, for FollowPath().
template <typename Value>
struct PlacedValue {
  ValueKind kind() const { return value.kind(); }
  std::string_view Text(ValueScratch& scratch) const { return value.Text(scratch); }
  void ForEachMember(auto take) const {
    Random places(place);
    value.ForEachMember([&](std::string_view name, const Value& member) {
      take(name, PlacedValue{member, places.Next(), in_prompt});
    });
  }
  void ForEachElement(auto take) const {
    Random places(place);
    value.ForEachElement([&](const Value& element) {
      take(PlacedValue{element, places.Next(), in_prompt || IsPromptTurn(element)});
    });
  }

  Value value;
  uint64_t place = 0;  // A hash.
  bool in_prompt = false;
};

// Calls take(value, field, prompt) for each string or number of the record's text, in order, and
// sets the text fields' bits in `present`. One that several fields lead to is taken once.
template <typename Value, typename Take>
absl::Status ForEachText(const Value& record, const std::vector<std::string>& fields,
                         uint64_t& present, Take&& take) {
  absl::Status status;
  absl::flat_hash_set<uint64_t> taken;
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::string_view path = fields[field];
    const auto reach = [&](const PlacedValue<Value>& found, PathEnd end, std::string_view rest) {
      const Value& value = found.value;
      const ValueKind kind = value.kind();
      const bool text = kind == ValueKind::kText || kind == ValueKind::kNumber;
      if (end != PathEnd::kBlocked) present |= TextPresent(field);
      if (end == PathEnd::kNothing) return;
      if (end == PathEnd::kValue && text) {
        if (fields.size() == 1 || taken.insert(found.place).second)
          take(value, field, found.in_prompt || IsPromptField(path));
        return;
      }
      if (kind == ValueKind::kList && rest.starts_with('[')) return status.Update(BadStep(path));
      // A chat's content is a string in one message and a list of blocks in the next, and each kind
      // has its own field.
      const std::string_view here = path.substr(0, path.size() - rest.size());
      const bool left_to_another = std::ranges::any_of(fields, [&](const std::string& other) {
        if (other == path || !BeginsPath(here, other)) return false;
        if (other.size() == here.size()) return text;
        return kind == (other[here.size()] == '[' ? ValueKind::kList : ValueKind::kObject);
      });
      if (!left_to_another && status.ok()) status = WrongKind(value, here);
    };
    FollowPath(PlacedValue<Value>{record}, path, reach);
  }
  return status;
}

template <typename Value>
FieldList FieldsOf(const Value& record) {
  ValueScratch scratch;
  FieldList found;
  found.AddAll(record, "", scratch);
  return found;
}

template <typename Value>
absl::Status ReadText(const Value& value, const InputOptions& options, RecordBuilder& builder,
                      Record& record) {
  bool any = false;
  builder.BeginText();
  NK_RETURN_IF_ERROR(ForEachText(value, options.text_fields, record.present,
                                 [&](const Value& text, size_t field, bool prompt) {
                                   any = true;
                                   builder.AddText(text.Text(builder.scratch), field, prompt);
                                 }));
  if (any || !options.vector_field.empty()) return builder.EndText(record);
  if (record.present <= kIdPresent) {
    const FieldList fields = FieldsOf(value);
    if (builder.without_text) builder.without_text->Merge(fields);
    return fields.NoTextField(options.text_fields);
  }
  return BadInput("its \"{}\" is null or not text. Fix or remove the record.",
                  fmt::join(options.text_fields, "\" and \""));
}

// The first single value at `path`, as text.
template <typename Value>
std::optional<std::string_view> ReadName(const Value& record, std::string_view path,
                                         ValueScratch& scratch) {
  std::optional<std::string_view> name;
  if (path.empty()) return name;
  FollowPath(record, path, [&](const Value& value, PathEnd end, std::string_view) {
    if (!name && end == PathEnd::kValue && value.kind() <= ValueKind::kText)
      name = value.Name(scratch);
  });
  return name;
}

template <typename Value>
absl::Status ReadVector(const Value& value, const InputOptions& options, RecordBuilder& builder,
                        Record& record) {
  std::vector<float>& floats = builder.BeginVector();
  size_t found = 0;
  bool numbers = false;
  FollowPath(value, options.vector_field, [&](const Value& list, PathEnd end, std::string_view) {
    numbers = ++found == 1 && end == PathEnd::kValue &&
              (list.kind() == ValueKind::kText
                   ? ParseFloats(list.Text(builder.scratch), floats)
                   : list.kind() == ValueKind::kList && list.AppendFloats(floats));
  });
  if (found == 0) return FieldsOf(value).NoVectorField(options.vector_field);
  return builder.EndVector(numbers, options, record);
}

// Fills in all of `record`, which is new. The code is kInvalidArgument if what is wrong is most
// likely the name of a field. `exact` is the same record, for the numbers that `value` rounds, and
// has WriteJson(json, scratch) for the other fields; one of kind kOther is left out.
template <typename Value, typename Exact>
absl::Status ReadRecord(const Value& value, const Exact& exact, const InputOptions& options,
                        RecordBuilder& builder, Record& record) {
  ValueScratch& scratch = builder.scratch;
  const auto exactly = [&](const auto& read) {
    scratch.rounded = false;
    auto result = read(value);
    if (scratch.rounded) result = read(exact);
    return result;
  };
  record.id = exactly([&](auto& from) { return ReadName(from, options.id_field, scratch); });
  record.extra = exactly([&](auto& from) { return ReadName(from, options.extra_field, scratch); });
  record.present = record.id ? kIdPresent : 0;
  if (!options.vector_field.empty())
    NK_RETURN_IF_ERROR(ReadVector(value, options, builder, record));
  NK_RETURN_IF_ERROR(exactly([&](auto& from) { return ReadText(from, options, builder, record); }));
  if (!options.other_fields) return absl::OkStatus();
  bool any = false;
  value.ForEachMember(
      [&](std::string_view name, const Value&) { any |= RecordBuilder::IsOther(name, options); });
  if (!any) return absl::OkStatus();
  builder.BeginOthers();
  exact.ForEachMember([&](std::string_view name, const Exact& member) {
    if (RecordBuilder::IsOther(name, options) && member.kind() != ValueKind::kOther)
      member.WriteJson(builder.AddOther(name), scratch);
  });
  builder.EndOthers(record);
  return absl::OkStatus();
}

}  // namespace nearkin
