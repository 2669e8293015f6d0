// Indexes as wholes.
#include "indexer/exchange.h"
#include "server/api/call.h"
#include "server/data/backup.h"
#include "service/index/open_index.h"
#include "service/jobs/index.h"
#include "service/jobs/stored.h"

namespace nearkin::server {
namespace {

struct CreateOptions {
  void Declare(Fields& fields) { DeclareIndexOptions(fields, &index); }

  IndexOptions index;
};

absl::Status ReplyWithSettings(Call& call, int status) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  NK_ASSIGN_OR_RETURN(const Snapshot snapshot, served->index->Latest());
  Figures figures = IndexInfo::Of(snapshot).figures();
  figures.insert(figures.begin(), {"name", call.subject()});
  JsonWriter json;
  WriteFigures(figures, json);
  return call.Reply({.status = status, .body = std::string(json.text())});
}

absl::Status List(Call& call, NoOptions&) {
  std::vector<Figures> rows;
  for (const std::string& name : call.app.indexes.Names(call.user()))
    rows.push_back({{"name", name}});
  return call.Reply("indexes", rows);
}

absl::Status Create(Call& call, CreateOptions& options) {
  const auto created = call.app.indexes.Create(call.user(), call.subject(), options.index);
  // It is the model that is missing, and a 404 would say that the index is.
  if (absl::IsNotFound(created.status()) && options.index.meaning)
    return BadRequest("{}", Message(created.status()));
  return created.ok() ? ReplyWithSettings(call, *created ? 201 : 200) : created.status();
}

absl::Status Show(Call& call, NoOptions&) { return ReplyWithSettings(call, 200); }

absl::Status Delete(Call& call, NoOptions&) {
  NK_RETURN_IF_ERROR(call.app.indexes.Erase(call.user(), call.subject()));
  return call.Reply("{}");
}

absl::Status BackUp(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const std::string path, call.app.indexes.PathOf(call.user(), call.subject()));
  Workers workers(1);
  workers.set_interrupt([&] { return call.app.out_of_time.load(); });
  Observer nobody;
  NK_ASSIGN_OR_RETURN(File tar,
                      ArchiveIndex(call.app.data, path, call.subject(), {workers, nobody}));
  return call.ReplyWithFile(std::move(tar), call.subject() + ".tar");
}

absl::Status Export(Call& call, ExportRequest& request) {
  NK_ASSIGN_OR_RETURN(const auto served, call.Index());
  NK_ASSIGN_OR_RETURN(Snapshot snapshot, served->index->Latest());
  NK_ASSIGN_OR_RETURN(FieldFilter filter, FieldFilter::Parse(request.where));
  const auto exporter =
      std::make_shared<Exporter>(std::move(snapshot), request.label, std::move(filter));
  return call.ReplyInParts([exporter] { return exporter->Next(); }, call.subject() + ".jsonl");
}

}  // namespace

std::vector<Endpoint> IndexEndpoints() {
  return {
      {.method = "GET",
       .path = "/v1/indexes",
       .name = "list_indexes",
       .summary = "Your indexes",
       .access = Access::kReader,
       .action = Handler(List),
       .result = "Indexes"},
      {.method = "PUT",
       .path = "/v1/indexes/{index}",
       .name = "create_index",
       .summary = "Create an index. If it is there and agrees with the options, the status is 200",
       .access = Access::kWriter,
       .action = Handler(Create),
       .stores = true,
       .body = Endpoint::Body::kJson,
       .status = 201,
       .result = "Index"},
      {.method = "GET",
       .path = "/v1/indexes/{index}",
       .name = "get_index",
       .summary = "An index's size and settings",
       .access = Access::kReader,
       .action = Handler(Show),
       .result = "Index"},
      {.method = "DELETE",
       .path = "/v1/indexes/{index}",
       .name = "delete_index",
       .summary = "Erase an index",
       .access = Access::kWriter,
       .action = Handler(Delete),
       .logged = true,
       .result = "Object"},
      {.method = "GET",
       .path = "/v1/indexes/{index}/backup",
       .name = "back_up_index",
       .summary = "A tar archive of a copy of the index, which the commands can open",
       .access = Access::kReader,
       .action = Handler(BackUp),
       .lane = Lane::kBulk,
       .stores = true,
       .logged = true,
       .result = "application/x-tar"},
      {.method = "GET",
       .path = "/v1/indexes/{index}/export",
       .name = "export_index",
       .summary = "The documents as JSON Lines, which add_documents takes back",
       .access = Access::kReader,
       .action = Handler(Export),
       .logged = true,
       .result = "application/x-ndjson"}};
}

}  // namespace nearkin::server
