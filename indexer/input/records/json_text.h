// A JSON value as it is spelled in its file. Neither simdjson's tree nor RapidJSON's events give
// offsets, and neither takes stray bytes or half a surrogate pair.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "indexer/input/records/field_path.h"

namespace nearkin {

// A Value, as field_path.h defines it. Python's NaN is a null.
class JsonText {
 public:
  // A parser must have accepted `json`, but for those two faults.
  explicit JsonText(std::string_view json) : json_(Trim(json)) {}

  std::string_view spelled() const { return json_; }

  ValueKind kind() const;
  void ForEachMember(absl::FunctionRef<void(std::string_view, const JsonText&)> take) const;
  void ForEachElement(absl::FunctionRef<void(const JsonText&)> take) const;
  std::string_view Text(ValueScratch& scratch) const;
  std::string_view Name(ValueScratch& scratch) const;
  bool AppendFloats(std::vector<float>& floats) const;
  // Without white space, and strictly valid.
  void WriteJson(JsonWriter& json, ValueScratch& scratch) const;

  // Of a string: turns ascending offsets into its Text() into offsets into spelled().
  void ToSpelled(std::span<uint32_t> offsets) const;

 private:
  std::string_view json_;
};

// What is left for a parser to check: `json` with each well-formed string made empty. With `pad`,
// spaces keep every other byte in its place.
std::string WithEmptyStrings(std::string_view json, bool pad);

}  // namespace nearkin
