// One value in the arrays of the Arrow C data interface.
#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "indexer/input/records/field_path.h"
#include "python/native/arrow.h"

namespace nearkin {

// What a schema says, worked out once. Its views are of the schema.
struct ArrowType {
  // The leaves under it are numbered from `leaves` on, which it advances.
  ArrowType(const ArrowSchema& schema, int64_t& leaves);

  std::string_view name;
  std::string_view format;
  ValueKind kind;      // Of a value that is not null. A map with texts for keys is an object.
  int64_t first_leaf;  // Leaves are in the order of Parquet's columns.
  bool dictionary;     // If so, `children` has the type of its entries.
  std::vector<ArrowType> children;
};

// A Value, as field_path.h defines it. A date or a time is the number that stores it.
class ArrowValue {
 public:
  ArrowValue(const ArrowType& type, const ArrowArray& array, int64_t row);

  ValueKind kind() const { return null_ ? ValueKind::kNull : type_->kind; }
  void ForEachMember(absl::FunctionRef<void(std::string_view, const ArrowValue&)> take) const;
  void ForEachElement(absl::FunctionRef<void(const ArrowValue&)> take) const;
  std::string_view Text(ValueScratch& scratch) const;
  std::string_view Name(ValueScratch& scratch) const { return Text(scratch); }
  bool AppendFloats(std::vector<float>& floats) const;
  // Here a date or a timestamp is ISO 8601 text, and bytes that are not text are null.
  void WriteJson(JsonWriter& json, ValueScratch& scratch) const;

  const ArrowType& type() const { return *type_; }
  // Whether Text() is a view of the array.
  bool is_string() const;
  // Its leaf's number, and its place in that leaf's array.
  std::pair<int64_t, int64_t> address() const { return {type_->first_leaf, stored_at_}; }

 private:
  // Of a list or a map: where its elements are in the child array.
  std::pair<int64_t, int64_t> Range() const;

  const ArrowType* type_;
  const ArrowArray* array_;
  int64_t at_;         // With the array's offset.
  int64_t stored_at_;  // The same before a dictionary is looked up.
  bool null_;
};

}  // namespace nearkin
