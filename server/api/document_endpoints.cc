// Adding, reading and removing documents.
#include <algorithm>

#include "indexer/exchange.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/vectors.h"
#include "server/api/call.h"
#include "server/tasks/document_batch.h"
#include "service/index/open_index.h"
#include "service/jobs/index.h"
#include "service/jobs/query.h"
#include "service/jobs/remove.h"
#include "service/jobs/stored.h"
#include "service/request_json.h"

namespace nearkin::server {
namespace {

// An upload is written in steps of this size: few enough to be quick, and short enough for others.
constexpr size_t kBytesInWrite = 4 << 20;

struct LabelOption {
  void Declare(Fields& fields) { fields.Add("label", &label, "The document's label"); }

  std::string label;
};

struct ChangeOptions : LabelOption {
  void Declare(Fields& fields) {
    LabelOption::Declare(fields);
    fields.Add("erase_later", &erase_later, "Do not wait until the old text is in no file");
  }

  bool erase_later = false;
};

struct AddOptions : LabelOption {
  void Declare(Fields& fields) {
    LabelOption::Declare(fields);
    DeclareWriteOptions(fields, &writing);
    reading.Declare(fields);
  }

  absl::Status Validate() const {
    const SearchOptions& near = writing.near;
    const bool searches = near.metric || near.weights || near.threshold || near.recall ||
                          near.label || !near.where.empty() || near.by_vector;
    if (searches && !writing.unless_near)
      return BadRequest("what counts as a near-duplicate applies only with `unless_near`.");
    return ValidateLabel(label);
  }

  Write WriteOf(std::string_view batch) const {
    Write write = writing.ToWrite();
    write.add = DocumentsOf(batch);
    for (NewDocument& document : write.add) document.label = label.empty() ? document.label : label;
    return write;
  }

  WriteOptions writing;
  ReadRequest reading;
};

// What became of the documents of one request.
class Tally {
 public:
  Tally() { skipped_.BeginArray(); }

  void Add(std::string_view batch, const Written& written) {
    counts_ += written.counts;
    documents_ = written.documents;
    if (written.counts.refused + written.counts.near == 0) return;
    const std::vector<NewDocument> documents = DocumentsOf(batch);
    for (size_t i = 0; i < documents.size() && listed_ < kMostJsonParts; ++i) {
      const auto& [effect, match] = written.outcomes[i];
      if (effect != Effect::kRefused && effect != Effect::kNear) continue;
      skipped_.BeginObject().Field("id", documents[i].id).Field("reason", Name(effect));
      if (match) WriteJson(*match, skipped_.Key("match"));
      skipped_.EndObject();
      ++listed_;
    }
  }

  std::string Finish(std::string_view problems) {
    JsonWriter json;
    json.BeginObject().Field("added", counts_.added).Field("replaced", counts_.replaced);
    json.Field("updated", counts_.updated).Field("unchanged", counts_.unchanged);
    json.Field("refused", counts_.refused).Field("near", counts_.near);
    json.Field("documents", documents_).Key("skipped").Raw(skipped_.EndArray().text());
    return std::string(json.Key("problems").Raw(problems).EndObject().text());
  }

 private:
  IndexCounts counts_;
  uint64_t documents_ = 0;
  JsonWriter skipped_;
  size_t listed_ = 0;
};

// No thread waits: the index's own replies, once the documents are on disk.
absl::Status Submit(Call& call, OpenIndex& index, const AddOptions& options, std::string batch) {
  struct Kept {
    std::string batch;
    AddOptions options;
  };
  const auto kept = std::make_shared<Kept>(Kept{std::move(batch), options});
  index.Submit(kept->options.WriteOf(kept->batch),
               [kept, call = call.shared_from_this()](const absl::StatusOr<Written>& written) {
                 if (!written.ok()) return call->Fail(written.status());
                 Tally tally;
                 tally.Add(kept->batch, *written);
                 call->Reply(tally.Finish("[]")).IgnoreError();
               });
  return absl::OkStatus();
}

absl::Status AddUpload(Call& call, OpenIndex& index, const AddOptions& options) {
  Workers workers(1);
  workers.set_interrupt([&] { return call.app.out_of_time.load(); });
  TaskReport report;
  Tally tally;
  std::string batch;
  const auto write = [&]() -> absl::Status {
    NK_RETURN_IF_ERROR(call.CheckRoom());
    NK_ASSIGN_OR_RETURN(const Written written,
                        index.Apply(options.WriteOf(batch), workers, report));
    tally.Add(batch, written);
    batch.clear();
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(call.RunTask(
      Task::kRead, RequestAsJson(ReadOrder{options.reading}), report, [&](std::string_view more) {
        return batch.append(more).size() >= kBytesInWrite ? write() : absl::OkStatus();
      }));
  NK_RETURN_IF_ERROR(write());
  return call.Reply(tally.Finish(report.Problems()));
}

absl::Status Add(Call& call, AddOptions& options) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  NK_RETURN_IF_ERROR(options.Validate());
  InputOptions& reading = options.reading.documents.options;
  NK_ASSIGN_OR_RETURN(reading, ReadingVectorsFor(served->parameters, reading));
  if (call.upload() != nullptr) return AddUpload(call, *served->index, options);
  NK_ASSIGN_OR_RETURN(std::string batch, ReadDocuments("documents", call.member("documents"),
                                                       reading, /*numbered=*/false));
  return Submit(call, *served->index, options, std::move(batch));
}

// Elsewhere these are options in the body. Kept as fields, they would silently do nothing, and the
// wrong document might be replaced.
absl::Status RefuseOptionsIn(std::string_view document, bool has_label) {
  NK_ASSIGN_OR_RETURN(const std::vector<JsonPart> members, SplitJson(document));
  for (const auto& [name, value] : members) {
    if (name == "label" && has_label) continue;
    const bool in_query = name == "label" || name == "erase_later";
    if (!in_query && name != "unless_near" && name != "replace") continue;
    return BadRequest(
        "`{}` cannot be in this body. {} To keep a field of that name, put all fields in `fields`.",
        name,
        in_query ? "As an option, it goes in the query string."
                 : "PUT always replaces; POST to the index's documents has that option.");
  }
  return absl::OkStatus();
}

absl::Status Put(Call& call, ChangeOptions& given) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  const AddOptions options = {given, {.replace = true, .erase_later = given.erase_later}};
  NK_RETURN_IF_ERROR(options.Validate());
  const std::string& id = call.subject(1);
  if (!IsUtf8(id)) return BadRequest("the id in the path is not UTF-8.");
  NK_ASSIGN_OR_RETURN(const InputOptions reading,
                      ReadingVectorsFor(served->parameters, {.other_fields = true}));
  std::string batch;
  const std::string_view body = call.request.body;
  const absl::Status read = ReadDocument(
      body.substr(std::min(body.find_first_not_of(" \t\r\n"), body.size())), reading, id, batch);
  // PUT has no `text_field` to advise.
  if (Message(read).find("`text_field") != std::string_view::npos)
    return BadRequest("`text` is required, as a string. PUT replaces the whole document.");
  NK_RETURN_IF_ERROR(read);
  const NewDocument document = DocumentsOf(batch)[0];
  NK_RETURN_IF_ERROR(RefuseOptionsIn(body, !document.label.empty()));
  if (!given.label.empty() && !document.label.empty() && document.label != given.label)
    return BadRequest("`label` differs from the one in the query string.");
  if (document.id != id) return BadRequest("`id` differs from the one in the path.");
  return Submit(call, *served->index, options, std::move(batch));
}

absl::Status NoSuch(const Call& call, std::string_view label) {
  return Missing(
      "the index has no document {}{}.", call.subject(1),
      label.empty() ? ". If it was added with a `label`, give that too" : " with that `label`");
}

absl::Status Get(Call& call, LabelOption& options) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  NK_ASSIGN_OR_RETURN(const auto document, served->index->Get(options.label, call.subject(1)));
  if (!document) return NoSuch(call, options.label);
  JsonWriter json;
  WriteJson(*document, json);
  return call.Reply(json.text());
}

absl::Status Delete(Call& call, ChangeOptions& options) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  const auto label = std::make_shared<std::string>(options.label);
  served->index->Submit(
      {.remove = {{*label, call.subject(1)}}, .erase_later = options.erase_later},
      [label, call = call.shared_from_this()](const absl::StatusOr<Written>& written) {
        if (!written.ok()) return call->Fail(written.status());
        if (written->removed == 0) return call->Fail(NoSuch(*call, *label));
        call->Reply(Figures{{"removed", written->removed}}).IgnoreError();
      });
  return absl::OkStatus();
}

absl::Status Remove(Call& call, RemoveRequest& request) {
  NK_ASSIGN_OR_RETURN(request.folder, call.app.indexes.PathOf(call.user(), call.subject()));
  Workers workers(1);
  workers.set_interrupt([&] { return call.app.out_of_time.load(); });
  TaskReport report;
  NK_ASSIGN_OR_RETURN(const RemoveResult result, RunJob(request, {workers, report}));
  JsonWriter json;
  WriteRemovalFields(result, json.BeginObject());
  return call.Reply(json.Key("problems").Raw(report.Problems()).EndObject().text());
}

struct PageOptions {
  void Declare(Fields& fields) {
    fields.Add("label", &page.label, "List only documents with this label");
    fields.Add("where", &page.where, "List only documents with such a field, as lang=en");
    fields.Add("from", &page.from, "The `next` of the page before");
    fields.Add("limit", &page.limit, "Documents on a page").Range(1, 10'000);
  }

  ListOptions page;
};

absl::Status List(Call& call, PageOptions& options) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  NK_ASSIGN_OR_RETURN(const DocumentPage page, served->index->List(options.page));
  JsonWriter lines;
  for (const auto& document : page.documents) WriteJson(document, lines);
  return call.Reply(fmt::format("{{\"documents\":{},\"next\":{}}}", LinesAsArray(lines.text()),
                                page.next ? std::to_string(*page.next) : "null"));
}

}  // namespace

std::vector<Endpoint> DocumentEndpoints() {
  return {{.method = "POST",
           .path = "/v1/indexes/{index}/documents",
           .name = "add_documents",
           .summary = "Add documents. The answer comes once they are on disk and can be found",
           .access = Access::kWriter,
           .action = Handler(Add),
           .quick = true,
           .stores = true,
           .admit = RequireIndex,
           .body = Endpoint::Body::kJson,
           .members = {{"documents", "Documents"}},
           .files = {{"documents", /*required=*/true}},
           .result = "Added"},
          {.method = "GET",
           .path = "/v1/indexes/{index}/documents",
           .name = "list_documents",
           .summary = "A page of the documents, without their texts, in the order added",
           .access = Access::kReader,
           .action = Handler(List),
           .lane = Lane::kSearch,
           .result = "DocumentPage"},
          {.method = "GET",
           .path = "/v1/indexes/{index}/documents/{id}",
           .name = "get_document",
           .summary = "A document's text, vector and fields",
           .access = Access::kReader,
           .action = Handler(Get),
           .result = "StoredDocument"},
          {.method = "PUT",
           .path = "/v1/indexes/{index}/documents/{id}",
           .name = "put_document",
           .summary = "Add a document, or replace the one that has its id",
           .access = Access::kWriter,
           .action = Handler(Put),
           .quick = true,
           .stores = true,
           .body = Endpoint::Body::kDocument,
           .result = "Added"},
          {.method = "DELETE",
           .path = "/v1/indexes/{index}/documents/{id}",
           .name = "delete_document",
           .summary = "Erase a document",
           .access = Access::kWriter,
           .action = Handler(Delete),
           .quick = true,
           .result = "Removed"},
          {.method = "POST",
           .path = "/v1/indexes/{index}/remove",
           .name = "remove_documents",
           .summary = "Erase several documents, or all that have a label",
           .access = Access::kWriter,
           .action = Handler(Remove),
           .lane = Lane::kBulk,
           .body = Endpoint::Body::kJson,
           .result = "Removed"}};
}

}  // namespace nearkin::server
