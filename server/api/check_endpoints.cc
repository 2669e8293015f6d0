// Comparing two documents, and checking a class as a job.
#include <algorithm>

#include "server/api/call.h"
#include "server/api/school_calls.h"
#include "service/jobs/check.h"
#include "service/jobs/compare.h"
#include "service/request_json.h"

namespace nearkin::server {
namespace {

absl::Status AddFile(Upload& upload, std::string_view field, std::string name,
                     std::string_view bytes) {
  NK_RETURN_IF_ERROR(upload.BeginPart(std::string(field), std::move(name)));
  return upload.AppendToPart(bytes);
}

absl::Status Compare(Call& call, CompareRequest& request) {
  if (call.upload() == nullptr) {
    Upload& upload = call.BeginUpload();
    for (const char* side : {"a", "b"}) {
      NK_ASSIGN_OR_RETURN(const NewDocument document,
                          ReadQuery(call.request.body, {.text_fields = {side}}));
      NK_RETURN_IF_ERROR(AddFile(upload, side, side, document.text));
    }
    NK_RETURN_IF_ERROR(upload.Finish());
    request.input.format = InputFormat::kText;
    request.input.encoding = "UTF-8";
  }
  Observer nobody;
  std::string result;
  NK_RETURN_IF_ERROR(
      call.RunTask(Task::kCompare, RequestAsJson(request), nobody, [&](std::string_view json) {
        result = json;
        return absl::OkStatus();
      }));
  return call.Reply(result);
}

struct StartOptions {
  void Declare(Fields& fields) {
    request.Declare(fields);
    WithdrawLocal(fields);
    fields.Add("index", &index, "The name of an index of yours to check against");
  }

  CheckRequest request;
  std::string index;
};

constexpr std::string_view kTextSets[] = {"documents", "sources", "readings", "template"};

// Each array of a JSON body becomes a file of JSON Lines.
absl::Status UploadMembers(Call& call, const InputOptions& reading) {
  Upload& upload = call.BeginUpload();
  for (const std::string_view name : kTextSets) {
    if (call.member(name).empty()) continue;
    NK_RETURN_IF_ERROR(
        ReadDocuments(name, call.member(name), reading, /*numbered=*/false).status());
    NK_ASSIGN_OR_RETURN(const std::vector<JsonPart> documents, SplitJson(call.member(name)));
    std::string lines;
    for (const JsonPart& document : documents) {
      std::ranges::replace_copy_if(
          document.value, std::back_inserter(lines), [](char c) { return c == '\n' || c == '\r'; },
          ' ');
      lines += '\n';
    }
    if (!lines.empty())
      NK_RETURN_IF_ERROR(AddFile(upload, name, fmt::format("{}.jsonl", name), lines));
  }
  if (upload.Count("documents") == 0) return BadRequest("`documents` is empty.");
  return upload.Finish();
}

void Write(const JobRecord& job, JsonWriter& json) {
  json.BeginObject().Field("id", job.id).Field("state", job.state).Field("created", job.created);
  const auto text = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) json.Field(key, value);
  };
  const auto raw = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) json.Key(key).Raw(value);
  };
  text("finished", job.finished);
  text("index", job.index);
  raw("options", job.options);
  raw("progress", job.progress);
  text("error", job.error);
  raw("notes", job.notes);
  raw("problems", job.problems);
  json.EndObject();
}

absl::Status ReplyWithJob(Call& call, std::string_view id) {
  NK_ASSIGN_OR_RETURN(const JobRecord job, call.app.jobs.Find(call.user(), id));
  JsonWriter json;
  Write(job, json);
  return call.Reply({.status = 0,
                     .body = std::string(json.text()),
                     .headers = {{"Location", "/v1/checks/" + job.id}}});
}

absl::Status RequireQueueRoom(Call& call) { return call.app.jobs.CheckRoom(call.user()); }

absl::Status Start(Call& call, StartOptions& options) {
  NK_RETURN_IF_ERROR(RequireQueueRoom(call));
  if (!options.index.empty())
    NK_RETURN_IF_ERROR(At("`index`", call.app.indexes.PathOf(call.user(), options.index).status()));
  if (call.upload() == nullptr)
    NK_RETURN_IF_ERROR(UploadMembers(call, options.request.documents.options));
  // What the options alone rule out is refused now, and not by a job that fails.
  CheckOptions asked = options.request.options;
  asked.index = options.index;
  asked.sources.paths.resize(call.upload()->Count("sources"));
  asked.readings.paths.resize(call.upload()->Count("readings"));
  NK_RETURN_IF_ERROR(Validate(asked));
  NK_ASSIGN_OR_RETURN(const std::string id, call.app.jobs.Submit(call.user(), Task::kCheck,
                                                                 RequestAsJson(options.request),
                                                                 options.index, *call.upload()));
  return ReplyWithJob(call, id);
}

struct PageOptions {
  void Declare(Fields& fields) {
    fields.Add("from", &from, "Leave out so many of the newest").Range(0, 1e9);
    fields.Add("limit", &limit, "Checks on a page").Range(1, 1000);
  }

  int from = 0;
  int limit = 100;
};

absl::Status List(Call& call, PageOptions& page) {
  NK_ASSIGN_OR_RETURN(const auto jobs,
                      call.app.jobs.List(call.user(), Task::kCheck, page.from, page.limit));
  JsonWriter json;
  json.BeginObject().Key("checks").BeginArray();
  for (const JobRecord& job : jobs) Write(job, json);
  return call.Reply(json.EndArray().EndObject().text());
}

absl::Status Show(Call& call, NoOptions&) { return ReplyWithJob(call, call.subject()); }

absl::Status Cancel(Call& call, NoOptions&) {
  NK_RETURN_IF_ERROR(call.app.jobs.Cancel(call.user(), call.subject()));
  return ReplyWithJob(call, call.subject());
}

absl::Status Delete(Call& call, NoOptions&) {
  NK_RETURN_IF_ERROR(call.app.jobs.Erase(call.user(), call.subject()));
  return call.Reply("{}");
}

template <const std::string_view& kFile>
absl::Status Download(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const JobRecord job, call.app.jobs.Find(call.user(), call.subject()));
  if (job.state != "done") {
    const bool ended = job.state != "queued" && job.state != "running";
    const std::string remedy = ended ? "Start another." : "Ask again when it is done.";
    return call.Reply(
        Call::Error(409, fmt::format("the check has no result: its state is {}. {}", job.state,
                                     job.error.empty() ? remedy : job.error)));
  }
  NK_ASSIGN_OR_RETURN(File file,
                      File::OpenToRead(fmt::format("{}/{}", call.app.data.JobPath(job.id), kFile)));
  return call.ReplyWithFile(std::move(file), kFile);
}

}  // namespace

std::vector<Endpoint> CheckEndpoints() {
  return {
      {.method = "POST",
       .path = "/v1/compare",
       .name = "compare",
       .summary = "The similarities of two documents, and the passages that they share",
       .access = Access::kReader,
       .action = Handler(Compare),
       .lane = Lane::kBulk,
       .body = Endpoint::Body::kJson,
       .members = {{"a", "Text"}, {"b", "Text"}},
       .files = {{"a", /*required=*/true, /*repeated=*/false}, {"b", true, false}},
       .result = "Comparison"},
      {.method = "POST",
       .path = "/v1/checks",
       .name = "start_check",
       .summary = "Start to check a class. `review` takes a reviewer's decisions",
       .access = Access::kWriter,
       .action = Handler(Start),
       .upload_lane = Lane::kDisk,
       .stores = true,
       .admit = RequireQueueRoom,
       .body = Endpoint::Body::kJson,
       .members = {{"documents", "Documents"},
                   {"sources", "Documents", /*required=*/false},
                   {"readings", "Documents", false},
                   {"template", "Documents", false}},
       .files = {{"documents", /*required=*/true},
                 {"sources"},
                 {"readings"},
                 {"template"},
                 {"roster", /*required=*/false, /*repeated=*/false},
                 {"review", false, false}},
       .status = 202,
       .result = "Check"},
      Reading("/v1/checks", "list_checks", "Your checks, the newest first", Handler(List),
              "Checks"),
      Reading("/v1/checks/{check}", "get_check", "A check's state and progress", Handler(Show),
              "Check"),
      Reading("/v1/checks/{check}/result", "get_check_result", "What a check has found",
              Handler(Download<Task::kResultFile>), "CheckResult"),
      Reading("/v1/checks/{check}/report", "get_check_report", "The report, as one HTML file",
              Handler(Download<Task::kReportFile>), "text/html"),
      Reading("/v1/checks/{check}/csv", "get_check_csv", "A row for each file, for a spreadsheet",
              Handler(Download<Task::kTableFile>), "text/csv"),
      {.method = "POST",
       .path = "/v1/checks/{check}/cancel",
       .name = "cancel_check",
       .summary = "Stop a check that has not ended",
       .access = Access::kWriter,
       .action = Handler(Cancel),
       .result = "Check"},
      {.method = "DELETE",
       .path = "/v1/checks/{check}",
       .name = "delete_check",
       .summary = "Stop a check, and erase its uploads and results",
       .access = Access::kWriter,
       .action = Handler(Delete),
       .logged = true,
       .result = "Object"}};
}

}  // namespace nearkin::server
