// Python's strings, and its records as dicts, lists and numbers. All need the GIL.
#pragma once

#include <absl/functional/function_ref.h>
#include <pybind11/pybind11.h>

#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "indexer/input/records/field_path.h"

namespace nearkin {

namespace py = pybind11;

// A string's UTF-8, which lasts as long as `held`.
std::string_view HoldText(py::handle text, std::vector<py::object>& held);

// A Value, as field_path.h defines it. NumPy's arrays and numbers stand for Python's.
class PythonValue {
 public:
  // Its texts last as long as `held`.
  PythonValue(py::handle object, std::vector<py::object>& held);

  ValueKind kind() const { return kind_; }
  void ForEachMember(absl::FunctionRef<void(std::string_view, const PythonValue&)> take) const;
  void ForEachElement(absl::FunctionRef<void(const PythonValue&)> take) const;
  std::string_view Text(ValueScratch& scratch) const;
  std::string_view Name(ValueScratch& scratch) const { return Text(scratch); }
  bool AppendFloats(std::vector<float>& floats) const;
  void WriteJson(JsonWriter& json, ValueScratch& scratch, size_t depth = 0) const;

 private:
  py::object object_;
  std::vector<py::object>* held_;
  ValueKind kind_;
};

}  // namespace nearkin
