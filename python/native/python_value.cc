#include "python/native/python_value.h"

#include <cmath>

#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

// As in JSON, NaN is a null: pandas puts it where a value is missing.
ValueKind KindOf(py::handle object) {
  PyObject* const value = object.ptr();
  if (PyUnicode_Check(value)) return ValueKind::kText;
  if (PyDict_Check(value)) return ValueKind::kObject;
  if (PyList_Check(value) || PyTuple_Check(value)) return ValueKind::kList;
  if (object.is_none() || (PyFloat_Check(value) && std::isnan(PyFloat_AS_DOUBLE(value))))
    return ValueKind::kNull;
  if (PyBool_Check(value)) return ValueKind::kBoolean;
  return PyLong_Check(value) || PyFloat_Check(value) ? ValueKind::kNumber : ValueKind::kOther;
}

}  // namespace

std::string_view HoldText(py::handle text, std::vector<py::object>& held) {
  std::string_view view;
  if (PyUnicode_IS_COMPACT_ASCII(text.ptr())) {
    held.push_back(py::reinterpret_borrow<py::object>(text));
    view = {static_cast<const char*>(PyUnicode_DATA(text.ptr())),
            static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()))};
  } else {
    // PyUnicode_AsUTF8 would leave a copy in the caller's string for good. Lone surrogates become
    // invalid bytes, which the engine treats as it does those of a file.
    PyObject* bytes = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass");
    if (bytes == nullptr) throw py::error_already_set();
    held.push_back(py::reinterpret_steal<py::object>(bytes));
    view = {PyBytes_AS_STRING(bytes), static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
  }
  return view;
}

PythonValue::PythonValue(py::handle object, std::vector<py::object>& held)
    : object_(py::reinterpret_borrow<py::object>(object)), held_(&held), kind_(KindOf(object)) {
  if (kind_ != ValueKind::kOther) return;
  if (py::hasattr(object, "isoformat")) {
    object_ = object.attr("isoformat")();
  } else if (py::hasattr(object, "keys")) {
    object_ = py::dict(object_);
  } else if (py::hasattr(object, "tolist")) {
    // An array is converted only if it is read.
    if (py::getattr(object, "ndim", py::int_(1)).cast<int>() > 0) {
      kind_ = ValueKind::kList;
      return;
    }
    object_ = object.attr("tolist")();
  } else {
    object_ = py::module_::import("nearkin._fields").attr("plain")(object);
  }
  kind_ = KindOf(object_);
}

void PythonValue::ForEachMember(
    absl::FunctionRef<void(std::string_view, const PythonValue&)> take) const {
  std::vector<py::object> names;
  for (const auto& [name, value] : py::reinterpret_borrow<py::dict>(object_))
    take(HoldText(py::str(name), names), PythonValue(value, *held_));
}

void PythonValue::ForEachElement(absl::FunctionRef<void(const PythonValue&)> take) const {
  const py::object list = KindOf(object_) == kind_ ? object_ : object_.attr("tolist")();
  for (const py::handle element : list) take(PythonValue(element, *held_));
}

std::string_view PythonValue::Text(ValueScratch&) const {
  if (kind_ == ValueKind::kBoolean) return object_.ptr() == Py_True ? "true" : "false";
  if (kind_ == ValueKind::kText) return HoldText(object_, *held_);
  // A subclass, such as an enumeration, may print as anything.
  PyTypeObject& type = PyLong_Check(object_.ptr()) ? PyLong_Type : PyFloat_Type;
  const auto digits = py::reinterpret_steal<py::object>(type.tp_repr(object_.ptr()));
  if (!digits) throw py::error_already_set();
  return HoldText(digits, *held_);
}

bool PythonValue::AppendFloats(std::vector<float>& floats) const {
  bool numbers = true;
  ForEachElement([&](const PythonValue& element) {
    numbers &= element.kind_ == ValueKind::kNumber;
    if (numbers) floats.push_back(static_cast<float>(py::float_(element.object_).cast<double>()));
  });
  return numbers;
}

void PythonValue::WriteJson(JsonWriter& json, ValueScratch& scratch, size_t depth) const {
  if (depth > kMaxMarkupDepth)
    throw py::value_error("a record holds itself, or is nested too deep.");
  if (kind_ == ValueKind::kObject) {
    json.BeginObject();
    ForEachMember([&](std::string_view name, const PythonValue& member) {
      member.WriteJson(json.Key(EscapeName(name)), scratch, depth + 1);
    });
    json.EndObject();
  } else if (kind_ == ValueKind::kList) {
    json.BeginArray();
    ForEachElement([&](const PythonValue& each) { each.WriteJson(json, scratch, depth + 1); });
    json.EndArray();
  } else if (kind_ == ValueKind::kText) {
    json.Value(EscapeName(Text(scratch)));
  } else if (kind_ == ValueKind::kNull || kind_ == ValueKind::kOther) {
    json.Null();
  } else {
    const std::string_view spelled = Text(scratch);
    spelled.ends_with("inf") ? json.Null() : json.Raw(spelled);
  }
}

}  // namespace nearkin
