// The fields that a record has, for a message that shows the option to give.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/records/field_path.h"

namespace nearkin {

class FieldList {
 public:
  // `text` is empty unless the field holds text.
  void Add(std::string_view path, std::string_view text);

  // Adds each path that leads from `path`, where `value` stands, to a single value.
  template <typename Value>
  void AddAll(const Value& value, const std::string& path, ValueScratch& scratch, int depth = 0) {
    const ValueKind kind = value.kind();
    size_t inner = 0;
    if (kind == ValueKind::kObject && depth < kMostDepth) {
      value.ForEachMember([&](std::string_view name, const Value& member) {
        if (inner++ < kMostFields) AddAll(member, Within(path, name), scratch, depth + 1);
      });
    } else if (kind == ValueKind::kList && depth < kMostDepth) {
      value.ForEachElement([&](const Value& element) {
        if (inner++ < kMostFields) AddAll(element, path + "[]", scratch, depth + 1);
      });
    }
    if (inner == 0 && !path.empty()) Add(path, kind == ValueKind::kText ? value.Text(scratch) : "");
  }

  // Adds the fields of one more record, since the first may leave one empty that others fill.
  void Merge(const FieldList& record);
  bool empty() const { return fields_.empty(); }

  // "Give `text_field=a` `text_field=b`", with the fields that read like prose, or else the longest
  // text. Empty if no field holds text.
  std::string Advice() const;
  // That none is named `wanted`, with those that there are. The code is kInvalidArgument.
  absl::Status NoTextField(const std::vector<std::string>& wanted) const;
  absl::Status NoVectorField(std::string_view wanted) const;

 private:
  static constexpr size_t kMostFields = 200;
  static constexpr int kMostDepth = 8;

  struct Field {
    std::string path;
    size_t bytes = 0;
    size_t spaces = 0;   // A character outside ASCII counts too, for scripts without spaces.
    size_t records = 0;  // That have text in it.
  };

  static std::string Within(const std::string& path, std::string_view name);
  // Null if there is no room for another.
  Field* FindOrAdd(std::string_view path);
  std::string Found() const;

  std::vector<Field> fields_;
};

}  // namespace nearkin
