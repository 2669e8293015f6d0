// The child's side of a task.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "core/base/arena.h"
#include "core/platform/machine.h"
#include "indexer/exchange.h"
#include "indexer/input/reader.h"
#include "server/tasks/document_batch.h"
#include "server/tasks/work.h"
#include "service/host.h"
#include "service/jobs/check.h"
#include "service/jobs/compare.h"

namespace nearkin::server {
namespace {

// Each thread takes address space, of which the limit is the same on every machine.
constexpr int kMostThreads = 8;
constexpr int kNiceness = 10;  // Queries come first.

// Nothing of an upload may stay outside DATA, or outlive the request or check that brought it.
MeaningCache NoCache() { return MeaningCache(); }

absl::Status Read(const Work& work) {
  ReadOrder request;
  NK_RETURN_IF_ERROR(work.ReadOptions(request));
  request.documents.inputs.in_memory = work.Inputs("documents");
  request.documents.options.dimensions = request.dimensions;
  request.documents.options.extra_field = kExportField;
  NK_ASSIGN_OR_RETURN(const std::vector<Input> inputs, request.documents.ListAll(work.context));
  std::vector<std::string> batches(work.context.workers.slots());
  return ReadDocuments(
      "reading", inputs, request.documents.OptionsIn(work.context), work.context.workers,
      work.parent,
      [&](const Document& document, int slot) {
        AppendSent(document, batches[slot]);
        return absl::OkStatus();
      },
      [&](int slot) {
        return work.parent.Send(Frame::Kind::kOutput, std::exchange(batches[slot], {}));
      });
}

absl::Status Compare(const Work& work) {
  CompareRequest request;
  NK_RETURN_IF_ERROR(work.ReadOptions(request));
  request.meaning.cache = NoCache();
  request.in_memory.emplace(work.Inputs("a").at(0), work.Inputs("b").at(0));
  // A pair that cannot be read is the whole request.
  struct FirstProblem : Observer {
    void Problem(const absl::Status& problem) override { first.Update(problem); }
    absl::Status first;
  } problems;
  JsonWriter json;
  NK_RETURN_IF_ERROR(RunJob(request, {work.context.workers, problems}, [&](const auto& pair) {
    WriteJson(pair, json);
    return absl::OkStatus();
  }));
  if (!problems.first.ok()) return BadInput("{}", Message(problems.first));
  return work.parent.Send(Frame::Kind::kOutput, json.text());
}

// What a command line would have named: the one folder that holds them all, or else each file.
std::vector<std::string> Roots(const std::vector<Input>& inputs) {
  std::vector<std::string> roots;
  const std::string folder = inputs.at(0).name.substr(0, inputs[0].name.find('/') + 1);
  for (const Input& input : inputs) roots.push_back(input.name);
  const auto inside = [&](const std::string& name) { return name.starts_with(folder); };
  return !folder.empty() && std::ranges::all_of(roots, inside) ? std::vector{folder} : roots;
}

absl::Status CheckClass(const Work& work) {
  CheckRequest request;
  NK_RETURN_IF_ERROR(work.ReadOptions(request));
  CheckOptions& options = request.options;
  request.documents.inputs.in_memory = work.Inputs("documents");
  options.authors.inputs = Roots(request.documents.inputs.in_memory);
  options.sources.in_memory = work.Inputs("sources");
  options.readings.in_memory = work.Inputs("readings");
  options.templates.in_memory = work.Inputs("template");
  for (const Input& roster : work.Inputs("roster")) options.authors.roster_file = roster;
  for (const Input& review : work.Inputs("review")) request.review_file = review;
  options.index = work.task.index;
  options.meaning.cache = NoCache();

  const auto output = [&](std::string_view name) {
    const std::string path = fmt::format("{}/{}", work.task.output, name);
    RemoveAll(path).IgnoreError();  // An attempt that was interrupted may have left it.
    return path;
  };
  request.report = output(Task::kReportFile);
  request.csv = output(Task::kTableFile);
  NK_ASSIGN_OR_RETURN(const CheckResult result, RunJob(request, work.context));
  JsonWriter json;
  WriteJson(result, json);
  return WriteFileAtomically(output(Task::kResultFile),
                             fmt::format("{{\"submissions\":{}}}\n", LinesAsArray(json.text())));
}

constexpr std::pair<std::string_view, absl::Status (*)(const Work&)> kKinds[] = {
    {Task::kRead, Read},
    {Task::kCompare, Compare},
    {Task::kCheck, CheckClass},
    {Task::kUnpack, Unpack},
    {Task::kAssignment, CheckAssignment}};

absl::Status Perform(File& socket, Parent& parent) {
  NK_ASSIGN_OR_RETURN(const Frame order, ReadFrame(socket, [] { return absl::OkStatus(); }));
  ByteReader reader(order.bytes);
  Task task;
  for (std::string* part : {&task.kind, &task.options, &task.uploads, &task.output, &task.index})
    *part = reader.String();
  setenv("TMPDIR", std::filesystem::absolute(reader.String()).c_str(), /*overwrite=*/1);
  // The server sends nothing more, so this ends only when the server does.
  std::thread([&socket] {
    char unused = 0;
    socket.ReadSome({&unused, 1}).IgnoreError();
    _exit(1);
  }).detach();

  std::vector<UploadedFile> files;
  if (!task.uploads.empty()) {
    NK_ASSIGN_OR_RETURN(files, Upload::List(task.uploads));
  }
  Workers workers(std::min(AvailableProcessors(), kMostThreads));
  // The usual advice, to install the Python package, would not help a client.
  const Host host = {.open_parquet = [](int, const Input&, const InputOptions&) {
    return BadInput("the server does not read Parquet. Send JSON Lines or CSV.");
  }};
  const Work work = {task, std::move(files), parent, {workers, parent, &host}};
  for (const auto& [kind, perform] : kKinds) {
    if (kind == task.kind) return perform(work);
  }
  return BadInput("this version of nearkin has no task {}.", task.kind);
}

}  // namespace

void RunAsChild() {
  // A signal to the whole group is for the server, which decides what becomes of its tasks.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  setpriority(PRIO_PROCESS, 0, std::min(getpriority(PRIO_PROCESS, 0) + kNiceness, 19));
  YieldMemoryFirst();
  File socket(STDIN_FILENO, "the server");
  Parent parent(socket);
  absl::Status status;
  try {
    status = Perform(socket, parent);
  } catch (const std::bad_alloc&) {
    status = OverLimit("the files need more memory than the server allows. Send fewer at once.");
  }
  std::string bytes;
  PutVarint(bytes, static_cast<uint64_t>(status.code()));
  _exit(parent.Send(Frame::Kind::kEnd, bytes.append(Message(status))).ok() ? 0 : 1);
}

}  // namespace nearkin::server
