#include "python/native/python_host.h"

#include "core/base/bytes.h"
#include "indexer/input/reader.h"
#include "python/native/documents.h"

namespace nearkin {
namespace {

py::object Import(const char* module, const char* name) {
  return py::module_::import(module).attr(name);
}

absl::StatusOr<RowStream> OpenParquet(const Input& input, const InputOptions& options) {
  const std::string& path = input.path;
  RowStream stream;
  NK_RETURN_IF_ERROR(WithGil([&] {
    NK_ASSIGN_OR_RETURN(
        stream, OpenArrow(Import("nearkin._parquet", "opener")(py::bytes(path)), path, options));
    return absl::OkStatus();
  }));
  return stream;
}

// Tells the copier what becomes of the rows, a batch at a time.
class RowVerdicts {
 public:
  explicit RowVerdicts(const ParquetCopy& copy)
      : copy_(copy), reader_({&copy.source, 1}, copy.input) {}

  // A byte for each row: 0 if kept, 1 if a duplicate and 2 if unread. When annotating, also the id
  // of each row's kept document, as Arrow lays out large strings.
  py::tuple Next(size_t rows) {
    RaiseIfError(WithoutGil([&] { return Fill(rows); }));
    return py::make_tuple(py::bytes(marks_), py::bytes(offsets_), py::bytes(groups_));
  }

 private:
  absl::Status Fill(size_t rows) {
    if (row_ + rows > copy_.rows) return Changed();
    marks_.assign(rows, 0);
    offsets_.assign(sizeof(int64_t), 0);
    groups_.clear();
    for (char& mark : marks_) {
      if (!verdict_ || verdict_->row < row_) {
        NK_ASSIGN_OR_RETURN(verdict_, copy_.next());
        if (!verdict_) verdict_ = RowVerdict{.row = copy_.rows};
      }
      if (verdict_->row == row_++) mark = verdict_->unread ? 2 : 1;
      if (!copy_.annotate) continue;
      NK_ASSIGN_OR_RETURN(const std::string_view own, NextId());
      groups_ += mark == 1 ? verdict_->group : own;
      PutFixed<int64_t>(offsets_, std::ssize(groups_));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string_view> NextId() {
    for (; place_ == block_.size(); place_ = 0) {
      NK_ASSIGN_OR_RETURN(const bool more, reader_.Next(block_));
      if (!more) return Changed();
    }
    return block_.Parse(place_++).id;
  }

  absl::Status Changed() const {
    return Busy("{}: the input gave other records on a second reading.", copy_.source.name);
  }

  const ParquetCopy& copy_;
  uint64_t row_ = 0;
  std::optional<RowVerdict> verdict_;
  BlockReader reader_;
  Block block_;
  size_t place_ = 0;
  std::string marks_;
  std::string offsets_;
  std::string groups_;
};

absl::Status CopyParquet(const ParquetCopy& copy, const std::function<bool()>& interrupted) {
  RowVerdicts verdicts(copy);
  return WithGil([&] {
    const py::cpp_function next([&](size_t rows) {
      if (interrupted && interrupted()) RaiseIfError(absl::CancelledError("interrupted"));
      return verdicts.Next(rows);
    });
    const py::object added =
        copy.annotate ? py::object(py::make_tuple(kGroupField, kDuplicateField)) : py::none();
    Import("nearkin._parquet", "copy")(py::bytes(copy.source.path), py::bytes(copy.kept),
                                       py::bytes(copy.unreadable), copy.rows, added, next);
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
          .copy_parquet = [=](const ParquetCopy& copy) { return CopyParquet(copy, interrupted); },
          .connect =
              [=](const std::string& address, const std::string& request) {
                return Connect(address, request, interrupted);
              }};
}

}  // namespace nearkin
