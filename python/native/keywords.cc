#include "python/native/keywords.h"

#include <pybind11/stl.h>

#include "python/native/call.h"

namespace nearkin {
namespace {

using Type = Field::Type;

bool IsPath(py::handle value) {
  return PyBytes_Check(value.ptr()) || py::hasattr(value, "__fspath__");
}

bool IsSeveral(py::handle value) {
  if (PyUnicode_Check(value.ptr()) || PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()))
    return false;
  return !IsPath(value) && py::isinstance<py::iterable>(value);
}

absl::Status SetValue(const Field& field, py::handle value, Fields& fields) {
  // False is as good as absent, unless the switch is on by default.
  if (value.is_none() || (value.ptr() == Py_False && field.shown_default != "true")) {
    return absl::OkStatus();
  }
  if (field.type == Type::kSwitch) {
    if (!py::isinstance<py::str>(value))
      return fields.Set(field,
                        py::bool_(py::reinterpret_borrow<py::object>(value)) ? "true" : "false");
    return BadRequest("{} takes True or False, not a string.", field.name);
  }
  if (value.ptr() == Py_True) return BadRequest("`{}` needs a value, not True.", field.name);
  // As os.fsencode() does, so that any file name can be given.
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(IsPath(value) ? value.ptr() : py::str(value).ptr(), &bytes) == 0)
    throw py::error_already_set();
  return fields.Set(field, py::reinterpret_steal<py::bytes>(bytes));
}

}  // namespace

void SetKeywords(const py::dict& keywords, Fields& fields) {
  for (const auto& [name, given] : keywords) {
    const Field& field = *ValueOrRaise(fields.Find(name.cast<std::string>()));
    if (IsSeveral(given)) {
      for (const py::handle value : given) RaiseIfError(SetValue(field, value, fields));
    } else {
      RaiseIfError(SetValue(field, given, fields));
    }
  }
}

std::string SpellAsKeyword(const Field& field, std::optional<std::string_view> value) {
  if (field.type == Type::kSwitch) return fmt::format("`{}=True`", field.name);
  if (!value) return fmt::format("`{}`", field.name);
  const bool number = field.type == Type::kInteger || field.type == Type::kNumber;
  return fmt::format("`{0}={2}{1}{2}`", field.name, *value, number ? "" : "\"");
}

py::list DescribeKeywords(const Fields& fields) {
  constexpr const char* kTypes[] = {"switch", "integer", "number", "size",
                                    "text",   "path",    "choice"};
  py::list described;
  for (const Field& field : fields.all()) {
    if (!field.argument.empty()) continue;
    described.append(py::make_tuple(field.name, kTypes[static_cast<int>(field.type)],
                                    field.repeated, field.choices));
  }
  return described;
}

}  // namespace nearkin
