#include <pybind11/stl.h>

#include <deque>

#include "cli/program.h"
#include "python/native/bindings.h"
#include "python/native/python_host.h"
#include "service/attach.h"
#include "service/catalogue.h"
#include "service/version.h"

namespace nearkin {
namespace {

int Main(const std::vector<std::string>& arguments) {
  const py::gil_scoped_release release;
  const Host host = PythonHost();
  return RunProgram(arguments, &host);
}

// The results of any job, in their JSON form.
py::list RunByName(std::string_view name, const py::dict& keywords, py::handle source) {
  std::string lines;
  AllJobs::ForEach([&]<typename Request> {
    if (name != Request::kName) return;
    const Asked<Request> asked(keywords, source, /*with_ids=*/true);
    Call call(asked.threads);
    call.Run([&] {
      return RunAsJson(asked.request, call.context(), [&](std::string_view text) {
        lines += text;
        return absl::OkStatus();
      });
    });
  });
  return FromJsonLines(lines);
}

// The keywords of each job.
py::dict Describe() {
  py::dict jobs;
  int threads = 0;
  AllJobs::ForEach([&]<typename Request> {
    Declared<Request> job;
    DeclareThreads(job.fields, &threads);
    jobs[py::cast(Request::kName)] = DescribeKeywords(job.fields);
  });
  return jobs;
}

Input TextAsInput(std::string_view id, std::string_view text) {
  return {.name = std::string(id), .rows = [=](const Input&, const InputOptions&) -> RowStream {
            return [batch = std::optional(RowBatch{{text}, {id}})]() mutable {
              return std::exchange(batch, std::nullopt);
            };
          }};
}

py::list CompareTexts(std::string_view a, std::string_view b, const py::dict& keywords) {
  Asked<CompareRequest> asked(keywords);
  asked.request.in_memory = {TextAsInput("a", a), TextAsInput("b", b)};
  Call call(1);
  std::string line;
  call.RunBriefly([&] {
    return RunAsJson(asked.request, call.context(), [&](std::string_view text) {
      line = text;
      return absl::OkStatus();
    });
  });
  return FromJsonLines(line);
}

// What results call documents, kept without the GIL until they can become objects.
class Names {
 public:
  // A position among the caller's documents, or else the complement of a place in ids_.
  using Name = int64_t;

  template <typename Place>
  Name Keep(const Place& place) {
    if (place.file == kDocumentsName) return static_cast<Name>(place.line) - 1;
    ids_.emplace_back(place.id);
    return -std::ssize(ids_);
  }

  py::object ToObject(Name name) const {
    return name >= 0 ? py::object(py::int_(name)) : ToStr(ids_[~name]);
  }

 private:
  std::deque<std::string> ids_;
};

// Likewise verdicts, until they can become tuples.
class Verdicts {
 public:
  absl::Status Add(const Verdict& verdict) {
    const bool measured = verdict.kind != Verdict::Kind::kContaminated;
    rows_.push_back({names_.Keep(verdict.document), names_.Keep(verdict.other),
                     measured ? verdict.similarity : -1});
    return absl::OkStatus();
  }

  py::list ToList(bool other_first) const {
    py::list list(rows_.size());
    for (size_t i = 0; const auto& [document, other, similarity] : rows_) {
      list[i++] = py::make_tuple(names_.ToObject(other_first ? other : document),
                                 names_.ToObject(other_first ? document : other),
                                 similarity < 0 ? py::object(py::none()) : py::float_(similarity));
    }
    return list;
  }

 private:
  struct Row {
    Names::Name document;
    Names::Name other;
    double similarity;  // Negative if there is none.
  };

  std::deque<Row> rows_;
  Names names_;
};

py::list Pairs(py::handle source, const py::dict& keywords) {
  const Asked<PairsRequest> asked(keywords, source);
  Call call(asked.threads);
  Verdicts pairs;
  call.Run([&] {
    return RunJob(asked.request, call.context(),
                  [&](const SimilarPair& pair) { return pairs.Add(pair.verdict); });
  });
  return pairs.ToList(/*other_first=*/true);
}

py::tuple Duplicates(py::handle source, const py::dict& keywords) {
  const Asked<DedupRequest> asked(keywords, source);
  Call call(asked.threads);
  Verdicts removed;
  const DedupSummary summary = call.Get([&] {
    return ListDuplicates(asked.request, call.context(),
                          [&](const Verdict& verdict) { return removed.Add(verdict); });
  });
  return py::make_tuple(removed.ToList(/*other_first=*/false), asked.documents->rows(),
                        FromJsonLines(summary.json)[0]);
}

py::tuple TrimInMemory(py::handle source, const py::dict& keywords) {
  struct Row {
    Names::Name document, kept;
    Span span, kept_span;
  };
  const Asked<TrimRequest> asked(keywords, source);
  Call call(asked.threads);
  std::deque<std::optional<std::string>> left;
  std::deque<Row> rows;
  Names names;
  const auto take_text = [&](const TrimmedText& text) {
    left.emplace_back();
    if (text.document.readable()) left.back() = text.left;
    return absl::OkStatus();
  };
  const auto take_cut = [&](const PassageCut& cut) {
    rows.push_back({names.Keep(cut.place), names.Keep(cut.kept), cut.place.span, cut.kept.span});
    return absl::OkStatus();
  };
  const TrimSummary summary =
      call.Get([&] { return ListTrimmed(asked.request, call.context(), take_text, take_cut); });
  py::list texts, cuts;
  for (; !left.empty(); left.pop_front())
    texts.append(left.front() ? py::object(ToStr(*left.front())) : py::none());
  for (const auto& [document, kept, span, kept_span] : rows) {
    cuts.append(py::make_tuple(names.ToObject(document), py::make_tuple(span.begin, span.end),
                               names.ToObject(kept),
                               py::make_tuple(kept_span.begin, kept_span.end)));
  }
  return py::make_tuple(texts, cuts, FromJsonLines(summary.json)[0]);
}

Signatures SignaturesOf(py::handle source, const py::dict& keywords) {
  const Asked<SignaturesRequest> asked(keywords, source);
  Call call(asked.threads);
  return call.Get([&] { return RunJob(asked.request, call.context()); });
}

// A cluster worker's side of a dedup or a trim.
struct TaskWorker {
  TaskWorker(std::string_view run, const std::string& folder, int threads, uint64_t memory_limit)
      : threads(threads), job(ValueOrRaise(WithoutGil([&] {
          return AttachToRun(run, {folder, threads, memory_limit}, PythonHost());
        }))) {}

  bool ReadsParquet() const {
    return std::ranges::any_of(job->corpus().pieces, [](const Piece& piece) {
      return piece.shape.kind == InputKind::kRows;
    });
  }

  void Run(std::string_view stage, size_t task) const {
    RaiseIfError(WithoutGil([&] { return job->RunAttached(stage, task, threads); }));
  }

  int threads;
  std::unique_ptr<Job> job;
};

}  // namespace

PYBIND11_MODULE(_native, module) {
  module.attr("version") = Version();
  module.def("main", Main).def("run", RunByName).def("describe", Describe);
  module.def("compare", CompareTexts).def("pairs", Pairs).def("duplicates", Duplicates);
  module.def("trim", TrimInMemory).def("signatures", SignaturesOf);
  // It lends its bytes to NumPy.
  py::class_<Signatures>(module, "Signatures", py::buffer_protocol())
      .def_readonly("value_bytes", &Signatures::value_bytes)
      .def_readonly("row_values", &Signatures::row_values)
      .def_buffer([](Signatures& rows) {
        return py::buffer_info(rows.bytes.data(), std::ssize(rows.bytes));
      });
  py::class_<TaskWorker>(module, "TaskWorker")
      .def(py::init<std::string_view, const std::string&, int, uint64_t>())
      .def("reads_parquet", &TaskWorker::ReadsParquet)
      .def("run", &TaskWorker::Run);
  BindIndex(module);
}

}  // namespace nearkin
