#include "cli/index_flags.h"
#include "indexer/exchange.h"
#include "indexer/upkeep.h"
#include "python/native/bindings.h"
#include "python/native/documents.h"
#include "python/native/shared_index.h"
#include "query/search/searcher.h"

namespace nearkin {
namespace {

std::unique_ptr<SharedIndex> Open(const std::string& path, bool create,
                                  const Arguments& arguments) {
  IndexRequest request;
  int threads = 0;
  RaiseIfError(ParseArguments(arguments, [&](Flags& flags) {
    AddIndexFlags(flags, &request);
    AddThreadsFlag(flags, &threads);
  }));
  return ValueOrRaise(
      WithoutGil([&] { return SharedIndex::Open(path, request, create, threads); }));
}

py::list ToList(const std::vector<Match>& matches) {
  py::list list;
  for (const Match& match : matches)
    list.append(py::make_tuple(ToStr(match.id), match.similarity, ToStr(match.label)));
  return list;
}

bool Add(SharedIndex& index, std::string_view label, std::string_view id, std::string_view text,
         bool replace, bool defer) {
  return ValueOrRaise(WithoutGil(
      [&] { return index.Add({.label = label, .id = id, .text = text}, replace, defer); }));
}

py::tuple AddMany(SharedIndex& index, py::handle source, const std::string& label, bool replace,
                  const Arguments& arguments) {
  Reading reading(arguments, [](Flags&) {});
  reading.input.extra_field = kExportField;
  const Documents documents(source, reading.input, /*with_ids=*/true);
  Call call(reading.threads > 0 ? reading.threads : index.threads());
  IndexCounts counts;
  call.Run([&] {
    return index.Write([&](const IndexFolder& folder) {
      NK_ASSIGN_OR_RETURN(const auto indexer,
                          Indexer::Open(folder, {}, replace, call.workers(), call));
      NK_RETURN_IF_ERROR(indexer->AddInputs(documents.inputs(), reading.input, label));
      counts = indexer->counts();
      return indexer->Finish();
    });
  });
  return py::make_tuple(counts.added, counts.replaced, counts.unchanged, counts.refused);
}

uint64_t Remove(SharedIndex& index, const std::string& label, const std::vector<std::string>& ids) {
  Call call(index.threads());
  uint64_t removed = 0;
  call.Run([&] {
    return index.Write([&](const IndexFolder& folder) {
      NK_ASSIGN_OR_RETURN(removed, RemoveDocuments(folder, label, ids, call.workers(), call));
      return absl::OkStatus();
    });
  });
  return removed;
}

py::list Query(SharedIndex& index, std::string_view text, const Arguments& arguments) {
  auto matches = ValueOrRaise(WithoutGil([&] { return index.Query(text, arguments, nullptr); }));
  if (matches) return ToList(*matches);
  Call call(index.threads());
  call.Run([&] {
    NK_ASSIGN_OR_RETURN(matches, index.Query(text, arguments, &call.workers()));
    return absl::OkStatus();
  });
  return ToList(*matches);
}

// In input order. A row that cannot be read keeps its place, with no matches.
py::list QueryMany(SharedIndex& index, py::handle source, const Arguments& arguments) {
  SearchRequest request;
  const Reading reading(arguments, [&](Flags& flags) { AddSearchFlags(flags, &request); });
  const Documents documents(source, reading.input, /*with_ids=*/false);
  Call call(reading.threads > 0 ? reading.threads : index.threads());
  std::deque<Answer> answers;
  call.Run([&] {
    NK_ASSIGN_OR_RETURN(const auto snapshot, index.Committed());
    NK_ASSIGN_OR_RETURN(const SearchPlan plan, SearchPlan::Make(snapshot->parameters(), request));
    return SearchInputs(*snapshot, plan, documents.inputs(), reading.input, call.workers(), call,
                        [&](std::deque<Answer>& some) {
                          std::ranges::move(some, std::back_inserter(answers));
                          return absl::OkStatus();
                        });
  });
  py::list results;
  for (const Answer& answer : answers) {
    if (documents.rows() > 0) {
      for (const size_t row = std::stoull(answer.id); results.size() < row;)
        results.append(py::list());
    }
    results.append(ToList(answer.matches));
  }
  while (results.size() < documents.rows()) results.append(py::list());
  return results;
}

std::vector<std::string> Ids(SharedIndex& index, const std::string& label) {
  std::vector<std::string> ids;
  Call call(1);
  call.Run([&] {
    NK_ASSIGN_OR_RETURN(const auto snapshot, index.Committed());
    return snapshot->ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
      if (record.label == label) ids.emplace_back(record.id);
      return call.workers().CheckInterrupt();
    });
  });
  return ids;
}

}  // namespace

void BindIndex(py::module_& module) {
  py::class_<SharedIndex>(module, "Index")
      .def(py::init(&Open))
      .def("add", Add)
      .def("add_many", AddMany)
      .def("remove", Remove)
      .def("query", Query)
      .def("query_many", QueryMany)
      .def("ids", Ids)
      .def("text",
           [](SharedIndex& index, std::string_view label, std::string_view id) {
             return ValueOrRaise(WithoutGil([&] { return index.Text(label, id); }));
           })
      .def(
          "size",
          [](SharedIndex& index) { return ValueOrRaise(WithoutGil([&] { return index.Size(); })); })
      .def("commit",
           [](SharedIndex& index) { RaiseIfError(WithoutGil([&] { return index.Commit(); })); })
      .def("close",
           [](SharedIndex& index) { RaiseIfError(WithoutGil([&] { return index.Close(); })); });
}

}  // namespace nearkin
