#include <pybind11/stl.h>

#include <algorithm>
#include <iterator>

#include "core/base/bytes.h"
#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/source.h"
#include "indexer/upkeep.h"
#include "python/native/bindings.h"
#include "service/index/open_index.h"
#include "service/jobs/query.h"
#include "service/jobs/upkeep.h"

namespace nearkin {
namespace {

// Makes the package's Match, a named tuple, without its constructor, which is in Python.
class MatchMaker {
 public:
  explicit MatchMaker(py::type type) : type_(std::move(type)) {}

  py::object One(const Match& match) const {
    auto* type = reinterpret_cast<PyTypeObject*>(type_.ptr());
    const py::tuple arguments =
        py::make_tuple(py::make_tuple(ToStr(match.id), match.similarity, ToStr(match.label)));
    PyObject* made = PyTuple_Type.tp_new(type, arguments.ptr(), nullptr);
    if (made == nullptr) throw py::error_already_set();
    auto object = py::reinterpret_steal<py::object>(made);
    // The fields stay JSON, since few callers look at them.
    if (!match.fields.empty()) object.attr("_json") = ToStr(match.fields);
    return object;
  }

  py::list All(const std::vector<Match>& matches) const {
    py::list list;
    for (const Match& match : matches) list.append(One(match));
    return list;
  }

 private:
  py::type type_;
};

SearchOptions OptionsFrom(const py::dict& keywords, void (*declare)(Fields&, SearchOptions*)) {
  SearchOptions options;
  if (keywords.empty()) return options;
  Fields fields;
  declare(fields, &options);
  SetKeywords(keywords, fields);
  return options;
}

// A loop gives each query the same keywords, and to read them takes a fifth of a query's time.
class LastSearchOptions {
 public:
  SearchOptions For(const py::dict& keywords) {
    if (!AreTheLast(keywords)) {
      SearchOptions options = OptionsFrom(keywords, DeclareSearchOptions);
      keywords_ = py::dict(keywords.attr("copy")());
      options_ = std::move(options);
    }
    return options_;
  }

 private:
  // By identity, since False equals 0 and means something else. A list may have changed.
  bool AreTheLast(const py::dict& keywords) const {
    return keywords.size() == keywords_.size() &&
           std::all_of(keywords.begin(), keywords.end(), [&](const auto& item) {
             PyObject* value = item.second.ptr();
             return PyDict_GetItem(keywords_.ptr(), item.first.ptr()) == value &&
                    (PyLong_Check(value) || PyFloat_Check(value) || PyUnicode_Check(value));
           });
  }

  py::dict keywords_;
  SearchOptions options_;
};

class PythonIndex {
 public:
  PythonIndex(const std::string& path, bool create, const py::dict& keywords, py::type match)
      : matches_(std::move(match)) {
    const Asked<RetuneRequest> asked(keywords);  // It has an index's options and no others.
    const IndexOptions& options = asked.request.changes;
    threads_ = asked.threads;
    Call call(1);
    index_ = call.Get([&]() -> absl::StatusOr<std::unique_ptr<OpenIndex>> {
      if (create)
        NK_RETURN_IF_ERROR(OpenIndex::CreateIfVacant(path, options, call.workers(), call));
      return OpenIndex::Open({path}, options);
    });
  }

  int threads() const { return threads_; }

  std::string VectorField() {
    return ValueOrRaise(WithoutGil([&] { return index_->Parameters(); })).vector_field;
  }

  // Whether anything changed, and with `near`, the keywords of a search, what was there already.
  std::pair<bool, py::object> Add(std::string_view label, std::string_view id,
                                  std::string_view text, std::string_view vector,
                                  std::string_view fields, bool replace,
                                  const std::optional<py::dict>& near, bool in_batch) {
    Write write = {
        .add = {{.label = label, .id = id, .text = text, .fields = fields, .vector = vector}},
        .replace = replace};
    if (near) write.unless_near = OptionsFrom(*near, DeclareNearOptions);
    const auto [effect, match] = Apply(std::move(write), in_batch).outcomes[0];
    if (effect == Effect::kRefused) RaiseIfError(IdTaken(id));
    return {effect != Effect::kUnchanged, match ? matches_.One(*match) : py::none()};
  }

  void Rest() {
    WithoutGil([&] { index_->Rest(); });
  }

  void Commit() {
    Call call(threads_);
    call.Run([&] { return index_->Commit(call.workers(), call); });
  }

  void Close() {
    Call call(threads_);
    call.Run([&] { return index_->Close(call.workers(), call); });
  }

  py::list Query(std::string_view text, std::string_view vector, const py::dict& keywords) {
    if (text.size() > kMaxInputBytes) RaiseIfError(TooLarge("text"));
    const SearchOptions options = search_options_.For(keywords);
    BorrowedSearcher searcher;
    const auto answer = [&](Workers& workers) -> absl::StatusOr<std::deque<Answer>> {
      NK_RETURN_IF_ERROR(searcher->Ask("", text, BytesAs<float>(vector)));
      return std::move(searcher).Finish(workers);
    };
    std::deque<Answer> answers =
        ValueOrRaise(WithoutGil([&]() -> absl::StatusOr<std::deque<Answer>> {
          NK_ASSIGN_OR_RETURN(searcher, index_->Borrow(options));
          Workers alone(1);
          return searcher.uses_bands() ? answer(alone) : std::deque<Answer>();
        }));
    if (answers.empty()) {  // It may read the whole index, so it gets threads and heeds Ctrl-C.
      Call call(threads_);
      answers = call.Get([&] { return answer(call.workers()); });
    }
    return matches_.All(answers[0].matches);
  }

  // In input order. A document that cannot be read keeps its place, with no matches.
  py::list QueryMany(py::handle source, const py::dict& keywords) {
    Asked<QueryRequest> asked(keywords, source);
    asked.request.answers_unreadable = true;
    Call call(asked.threads > 0 ? asked.threads : threads_);
    std::deque<Answer> answers;
    call.Run([&] {
      return RunOn(*index_, asked.request, call.context(), [&](const Answers& some) {
        std::ranges::copy(some.answers, std::back_inserter(answers));
        return absl::OkStatus();
      });
    });
    py::list results;
    for (const Answer& answer : answers) results.append(matches_.All(answer.matches));
    return results;
  }

  // Each document's id, label, bytes and fields, and where the next page begins.
  std::pair<py::list, std::optional<uint64_t>> List(std::optional<std::string> label,
                                                    std::vector<std::string> where, uint64_t from) {
    const DocumentPage page = ValueOrRaise(WithoutGil([&] {
      return index_->List({std::move(label), std::move(where), from});
    }));
    py::list rows;
    for (const ListedDocument& document : page.documents) {
      rows.append(py::make_tuple(ToStr(document.id), ToStr(document.label), document.bytes,
                                 ToStr(document.fields)));
    }
    return {rows, page.next};
  }

  uint64_t Remove(std::string_view label, const std::vector<std::string>& ids, bool erase_later) {
    Write write = {.erase_later = erase_later};
    for (const std::string& id : ids) write.remove.push_back({label, id});
    const Written written = Apply(std::move(write), /*in_batch=*/false);
    Call call(1);
    call.RunBriefly([&] {
      for (const DocumentName& name : written.absent)
        call.Problem(Missing("{}: not in the index {}.", name.id, UnderLabel(name.label)));
      return absl::OkStatus();
    });
    return written.removed;
  }

  // The text and the fields.
  std::optional<std::pair<std::string, std::string>> Get(std::string_view label,
                                                         std::string_view id) {
    auto document = ValueOrRaise(WithoutGil([&] { return index_->Get(label, id); }));
    if (!document) return std::nullopt;
    return std::pair(std::move(document->text), std::move(document->fields));
  }

  uint64_t Size() {
    return ValueOrRaise(WithoutGil([&] { return index_->Size(); }));
  }

 private:
  // On this thread, which also looks for signals: starting another would take as long as the write.
  Written Apply(Write write, bool in_batch) {
    bool signalled = false;
    Call call(1);
    call.workers().set_interrupt([&] {
      const py::gil_scoped_acquire gil;
      return signalled = signalled || PyErr_CheckSignals() != 0;
    });
    absl::StatusOr<Written> written = WithoutGil([&] {
      return in_batch ? index_->ApplyInBatch(std::move(write), call.workers(), call)
                      : index_->Apply(std::move(write), call.workers(), call);
    });
    if (signalled) throw py::error_already_set();
    call.RunBriefly([&] { return written.status(); });
    return *std::move(written);
  }

  int threads_ = 0;
  MatchMaker matches_;
  LastSearchOptions search_options_;  // The GIL guards it.
  std::unique_ptr<OpenIndex> index_;
};

}  // namespace

void BindIndex(py::module_& module) {
  py::class_<PythonIndex>(module, "Index")
      .def(py::init<const std::string&, bool, const py::dict&, py::type>())
      .def("threads", &PythonIndex::threads)
      .def("vector_field", &PythonIndex::VectorField)
      .def("add", &PythonIndex::Add)
      .def("rest", &PythonIndex::Rest)
      .def("commit", &PythonIndex::Commit)
      .def("close", &PythonIndex::Close)
      .def("query", &PythonIndex::Query)
      .def("query_many", &PythonIndex::QueryMany)
      .def("page", &PythonIndex::List)
      .def("remove", &PythonIndex::Remove)
      .def("get", &PythonIndex::Get)
      .def("size", &PythonIndex::Size);
}

}  // namespace nearkin
