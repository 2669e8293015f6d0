#include "python/native/documents.h"

#include <pybind11/stl.h>

#include "indexer/input/streams/memory_vectors.h"
#include "python/native/arrow.h"
#include "python/native/python_value.h"
#include "python/native/row_collector.h"

namespace nearkin {
namespace {

// Of what can be read only once, this much is held and the rest spilled.
constexpr uint64_t kStreamMemory = 64 << 20;
constexpr size_t kBatchRows = 8192;
constexpr size_t kBatchBytes = 4 << 20;

// Views of strings, and the objects that hold their bytes.
class BatchMaker {
 public:
  void Add(py::handle item, uint64_t position, bool with_ids) {
    const bool named = PyTuple_Check(item.ptr()) && PyTuple_GET_SIZE(item.ptr()) == 2;
    const py::handle text = named ? PyTuple_GET_ITEM(item.ptr(), 1) : item;
    if (!text.is_none() && !PyUnicode_Check(text.ptr())) {
      throw py::type_error(
          fmt::format("document {} is of type {}. Give strings, (id, string) tuples, or dicts.",
                      position, Py_TYPE(text.ptr())->tp_name));
    }
    batch_.texts.push_back(text.is_none() ? std::nullopt : std::optional(Hold(text)));
    if (!named || !with_ids) return;
    const py::handle id = PyTuple_GET_ITEM(item.ptr(), 0);
    if (!PyUnicode_Check(id.ptr()) && !PyIndex_Check(id.ptr())) {
      throw py::type_error(fmt::format("the id of document {} is of type {}, not str or int.",
                                       position, Py_TYPE(id.ptr())->tp_name));
    }
    batch_.ids.resize(batch_.texts.size());
    batch_.ids.back() = Hold(py::str(id));
  }

  bool full() const { return batch_.texts.size() == kBatchRows || bytes_ >= kBatchBytes; }

  RowBatch Take() {
    if (!batch_.ids.empty()) batch_.ids.resize(batch_.texts.size());
    // The batch that a StoredRows holds or spills is the last copy, and goes with the GIL held.
    batch_.owner = std::make_shared<std::vector<py::object>>(std::exchange(held_, {}));
    bytes_ = 0;
    return std::exchange(batch_, {});
  }

 private:
  std::string_view Hold(py::handle text) {
    const std::string_view view = HoldText(text, held_);
    bytes_ += view.size();
    return view;
  }

  RowBatch batch_;
  std::vector<py::object> held_;
  size_t bytes_ = 0;
};

// The same for dicts.
class RecordBatchMaker {
 public:
  explicit RecordBatchMaker(const InputOptions& options) : options_(options), rows_(options) {}

  void Add(py::handle item, uint64_t position, bool) {
    const PythonValue record(item, held_);
    if (record.kind() != ValueKind::kObject && record.kind() != ValueKind::kNull) {
      throw py::type_error(fmt::format("document {} is of type {}, and the first is a dict.",
                                       position, Py_TYPE(item.ptr())->tp_name));
    }
    rows_->Add(record);
  }

  bool full() const { return rows_->size() == kBatchRows || rows_->bytes() >= kBatchBytes; }

  RowBatch Take() {
    if (!std::exchange(checked_, true)) RaiseIfError(At(kDocumentsName, rows_->Verdict()));
    RowBatch batch =
        std::move(*rows_).Take(std::make_shared<std::vector<py::object>>(std::exchange(held_, {})));
    rows_.emplace(options_);
    return batch;
  }

 private:
  const InputOptions& options_;
  std::optional<RowCollector> rows_;
  std::vector<py::object> held_;
  bool checked_ = false;
};

void CheckSignals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace

absl::StatusOr<RowStream> OpenArrow(py::handle open, const std::string& name,
                                    const InputOptions& options) {
  const py::object wanted =
      py::module_::import("nearkin._documents")
          .attr("Wanted")(options.text_fields, options.id_field, options.extra_field,
                          options.vector_field, options.other_fields);
  const py::object capsule = open(wanted).attr("__arrow_c_stream__")();
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw py::error_already_set();
  return ReadArrow(*static_cast<ArrowArrayStream*>(stream), name, options);
}

Documents::Documents(py::handle source, InputOptions options, bool with_ids)
    : stored_(source.attr("resident").cast<bool>() ? ~uint64_t{0} : kStreamMemory) {
  if (const py::object paths = source.attr("paths"); !paths.is_none()) {
    inputs_.paths = paths.cast<std::vector<std::string>>();
    return;
  }
  if (!source.attr("vectors").is_none()) {
    TakeVectors(source);
    return;
  }
  if (!with_ids) options.id_field.clear();
  if (const py::object items = source.attr("items"); !items.is_none()) {
    source.attr("records").cast<bool>() ? TakeItems(items, RecordBatchMaker(options), with_ids)
                                        : TakeItems(items, BatchMaker(), with_ids);
  } else {
    TakeStream(source.attr("open_arrow"), options);
  }
  inputs_.in_memory.push_back(stored_.AsInput(std::string(kDocumentsName)));
}

void Documents::TakeVectors(py::handle source) {
  vectors_ = source.attr("vectors").cast<py::buffer>().request();
  vector_ids_ = source.attr("ids").cast<std::vector<std::string>>();
  const std::span values(static_cast<const float*>(vectors_->ptr), vectors_->size);
  inputs_.in_memory.push_back(
      VectorsAsInput(std::string(kDocumentsName), values, vectors_->shape[1], vector_ids_));
}

template <typename Maker>
void Documents::TakeItems(py::handle items, Maker maker, bool with_ids) {
  uint64_t position = 0;
  for (const py::handle item : items) {
    maker.Add(item, position++, with_ids);
    if (!maker.full()) continue;
    RaiseIfError(stored_.Add(maker.Take()));
    WithoutGil([] {});  // Lets other threads run.
    CheckSignals();
  }
  RaiseIfError(stored_.Add(maker.Take()));
}

void Documents::TakeStream(py::handle open, const InputOptions& options) {
  const RowStream next = ValueOrRaise(OpenArrow(open, std::string(kDocumentsName), options));
  const auto take = [&]() -> absl::StatusOr<bool> {
    NK_ASSIGN_OR_RETURN(std::optional<RowBatch> batch, next());
    if (!batch) return false;
    NK_RETURN_IF_ERROR(stored_.Add(*std::move(batch)));
    return true;
  };
  while (ValueOrRaise(WithoutGil(take))) CheckSignals();
}

}  // namespace nearkin
