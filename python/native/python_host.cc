#include "python/native/python_host.h"

#include <pybind11/stl.h>

#include "core/base/bytes.h"
#include "python/native/documents.h"

namespace nearkin {
namespace {

py::object Import(const char* module, const char* name) {
  return py::module_::import(module).attr(name);
}

// Its row groups that lie in the input's range.
py::object RowGroupsOf(const Input& input) {
  return Import("nearkin._parquet", "RowGroups")(py::bytes(input.path), input.begin, input.end);
}

absl::StatusOr<RowStream> OpenParquet(int threads, const Input& input,
                                      const InputOptions& options) {
  RowStream stream;
  uint64_t skipped = 0;
  NK_RETURN_IF_ERROR(WithGil([&] {
    const py::object groups = RowGroupsOf(input);
    // A range is a job's piece, and the other threads have their own.
    if (input.end == Input::kToEnd) groups.attr("threads") = threads;
    skipped = groups.attr("rows_before").cast<uint64_t>();
    NK_ASSIGN_OR_RETURN(stream, OpenArrow(groups.attr("read"), input.name, options));
    return absl::OkStatus();
  }));
  return [stream, skipped]() mutable {
    absl::StatusOr<std::optional<RowBatch>> batch = stream();
    if (batch.ok() && *batch) (*batch)->rows_skipped = std::exchange(skipped, 0);
    return batch;
  };
}

std::vector<uint64_t> FindRowGroups(const Input& input) {
  std::vector<uint64_t> starts;
  // Reading the file will say what is wrong with it.
  WithGil([&] {
    starts = RowGroupsOf(input).attr("starts").cast<std::vector<uint64_t>>();
    return absl::OkStatus();
  }).IgnoreError();
  return starts;
}

// What becomes of a batch of rows: nearkin._parquet_copy.Fates.
class BatchFates {
 public:
  explicit BatchFates(const ParquetCopy& copy) : copy_(copy), values_(copy.added.size()) {}

  absl::Status Fill(size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      NK_ASSIGN_OR_RETURN(const RowFate* fate, copy_.next());
      marks_ += static_cast<char>(fate->kind);
      for (const auto& [place, text] : fate->texts) texts_.push_back({row, place, text});
      for (size_t i = 0; i < fate->values.size(); ++i) {
        values_[i].bytes += fate->values[i];
        PutFixed<int64_t>(values_[i].offsets, std::ssize(values_[i].bytes));
      }
    }
    return absl::OkStatus();
  }

  py::tuple ToPython() const {
    py::list values, texts;
    for (const auto& [offsets, bytes] : values_)
      values.append(py::make_tuple(py::bytes(offsets), py::bytes(bytes)));
    for (const auto& [row, place, text] : texts_)
      texts.append(
          py::make_tuple(place.first, row, place.second[0], place.second[1], py::bytes(text)));
    return py::make_tuple(py::bytes(marks_), values, texts);
  }

 private:
  struct Strings {
    std::string offsets = std::string(sizeof(int64_t), '\0');
    std::string bytes;
  };
  struct NewText {
    size_t row;
    RowBatch::Place place;
    std::string text;
  };

  const ParquetCopy& copy_;
  std::string marks_;
  std::vector<Strings> values_;
  std::vector<NewText> texts_;
};

absl::StatusOr<bool> CopyParquet(const ParquetCopy& copy,
                                 const std::function<bool()>& interrupted) {
  bool whole = false;
  NK_RETURN_IF_ERROR(WithGil([&] {
    const py::cpp_function next([&](size_t rows) {
      if (interrupted && interrupted()) RaiseIfError(absl::CancelledError("interrupted"));
      BatchFates fates(copy);
      RaiseIfError(WithoutGil([&] { return fates.Fill(rows); }));
      return fates.ToPython();
    });
    py::dict added;
    for (const auto& [name, kind] : copy.added) {
      added[py::cast(name)] = kind == AddedField::Kind::kBoolean   ? "bool"
                              : kind == AddedField::Kind::kInteger ? "int64"
                                                                   : "string";
    }
    const Input& source = copy.source;
    whole = Import("nearkin._parquet_copy", "copy")(
                py::bytes(source.path), py::make_tuple(source.begin, source.end),
                py::bytes(copy.kept), py::bytes(copy.unreadable), copy.rows, added, next)
                .cast<bool>();
    return absl::OkStatus();
  }));
  return whole;
}

absl::Status JoinParquet(const std::vector<std::string>& parts, const std::string& whole) {
  return WithGil([&] {
    py::list paths;
    for (const std::string& part : parts) paths.append(py::bytes(part));
    Import("nearkin._parquet_footer", "join")(paths, py::bytes(whole));
    return absl::OkStatus();
  });
}

absl::StatusOr<StageRunner> Connect(const std::string& address, const std::string& request,
                                    const std::function<bool()>& interrupted) {
  std::shared_ptr<py::object> cluster;
  const auto close = [](py::object* open) {
    WithGil([&] {
      std::unique_ptr<py::object>(open)->attr("close")();
      return absl::OkStatus();
    }).IgnoreError();
  };
  NK_RETURN_IF_ERROR(WithGil([&] {
    cluster = {new py::object(Import("nearkin._cluster", "Cluster")(address, py::bytes(request))),
               close};
    return absl::OkStatus();
  }));
  return [cluster, interrupted](std::string_view stage, std::span<const size_t> tasks,
                                Observer& observer) {
    return WithGil([&] {
      py::list numbers;
      for (const size_t task : tasks) numbers.append(task);
      for (const py::handle event : cluster->attr("run")(stage, numbers)) {
        if (interrupted && interrupted()) return absl::CancelledError("interrupted");
        if (py::isinstance<py::str>(event)) {
          observer.Note(event.cast<std::string>());
        } else {
          observer.Advance(event.cast<uint64_t>());
        }
      }
      return absl::OkStatus();
    });
  };
}

}  // namespace

Host PythonHost(const std::function<bool()>& interrupted) {
  return {.open_parquet = OpenParquet,
          .copy_parquet = {FindRowGroups,
                           [=](const ParquetCopy& copy) { return CopyParquet(copy, interrupted); },
                           JoinParquet},
          .connect = [=](const std::string& address, const std::string& request) {
            return Connect(address, request, interrupted);
          }};
}

}  // namespace nearkin
