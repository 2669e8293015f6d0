#include "python/native/call.h"

#include <future>

#include "python/native/keywords.h"
#include "python/native/python_host.h"

namespace nearkin {
namespace {

constexpr std::chrono::milliseconds kSignalCheckEvery(20);
// Python remembers every warning that it has shown.
constexpr size_t kMostWarnings = 100;

PyObject* ExceptionFor(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
      return PyExc_ValueError;
    case absl::StatusCode::kNotFound:
      return PyExc_FileNotFoundError;
    case absl::StatusCode::kPermissionDenied:
      return PyExc_PermissionError;
    case absl::StatusCode::kUnavailable:
      return PyExc_BlockingIOError;
    case absl::StatusCode::kAborted:
      return PyExc_ConnectionError;
    default:
      return PyExc_OSError;
  }
}

py::str ToMessage(std::string_view message) {
  return py::module_::import("nearkin._messages")
      .attr("with_lists")(ToStr(SpellFields(message, SpellAsKeyword)));
}

}  // namespace

py::str ToStr(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

py::list FromJsonLines(std::string_view lines) {
  const py::object loads = py::module_::import("json").attr("loads");
  py::list objects;
  for (size_t end; (end = lines.find('\n')) != lines.npos; lines.remove_prefix(end + 1))
    objects.append(loads(ToStr(lines.substr(0, end))));
  return objects;
}

void RaiseIfError(const absl::Status& status) {
  if (status.ok()) return;
  PyErr_SetObject(ExceptionFor(status.code()), ToMessage(Message(status)).ptr());
  throw py::error_already_set();
}

absl::Status WithGil(absl::FunctionRef<absl::Status()> work) {
  const py::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const py::error_already_set& error) {
    const auto message =
        py::str(error.value()).attr("encode")("utf-8", "backslashreplace").cast<std::string>();
    if (error.matches(PyExc_ValueError)) return BadRequest("{}", message);
    if (error.matches(PyExc_ConnectionError)) return absl::AbortedError(message);
    if (error.matches(PyExc_FileNotFoundError)) return Missing("{}", message);
    return error.matches(PyExc_OSError) ? absl::UnknownError(message)
                                        : absl::InternalError(error.what());
  }
}

Call::Call(int threads)
    : workers_(threads),
      host_(PythonHost([this] { return interrupted_.load(); })),
      context_{workers_, *this, &host_, SpellAsKeyword} {
  workers_.set_interrupt([this] { return interrupted_.load(); });
}

void Call::Run(absl::FunctionRef<absl::Status()> work) {
  std::future<absl::Status> result = std::async(std::launch::async, work);
  while (WithoutGil([&] { return result.wait_for(kSignalCheckEvery); }) !=
         std::future_status::ready) {
    if (PyErr_CheckSignals() == 0) continue;
    interrupted_ = true;
    WithoutGil([&] { result.wait(); });
    throw py::error_already_set();
  }
  const absl::Status status = result.get();
  Report();
  RaiseIfError(status);
}

void Call::RunBriefly(absl::FunctionRef<absl::Status()> work) {
  const absl::Status status = WithoutGil(work);
  Report();
  RaiseIfError(status);
}

void Call::Note(std::string_view message) {
  const std::lock_guard lock(mutex_);
  notes_.emplace_back(message);
}

void Call::Problem(const absl::Status& problem) {
  const std::lock_guard lock(mutex_);
  if (++problem_count_ <= kMostWarnings) problems_.emplace_back(Message(problem));
}

void Call::Report() {
  if (notes_.empty() && problems_.empty()) return;
  if (problem_count_ > kMostWarnings)
    problems_.push_back(fmt::format("and {} more like these.", problem_count_ - kMostWarnings));
  const py::module_ messages = py::module_::import("nearkin._messages");
  for (const std::string& note : notes_) messages.attr("note")(ToMessage(note));
  for (const std::string& problem : problems_) messages.attr("warn")(ToMessage(problem));
}

}  // namespace nearkin
