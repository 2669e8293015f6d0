// What an administrator looks after: the school's settings and its libraries.
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "core/embed/default_model.h"
#include "core/embed/models.h"
#include "server/api/school_calls.h"
#include "service/request_json.h"

namespace nearkin::server {
namespace {

std::string QuotedForShell(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  const bool plain =
      word.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") == word.npos;
  return plain ? std::string(word) : quoted + "'";
}

// It must put the model where this process looks, as the user whom it runs as.
std::string InstallCommand(const std::string& folder) {
  passwd entry{};
  passwd* user = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &user);
  const bool usual = user != nullptr && folder == std::filesystem::path(user->pw_dir) /
                                                      ".local/share/nearkin/models" /
                                                      DefaultModel::kName;
  return fmt::format(
      "sudo -H -u {} nearkin model install{}",
      QuotedForShell(user != nullptr ? user->pw_name : fmt::format("#{}", geteuid())),
      usual ? "" : " --model " + QuotedForShell(std::filesystem::absolute(folder).string()));
}

void WriteMeaning(JsonWriter& json) {
  json.BeginObject().Field("installed", Archive::HasModel());
  const absl::StatusOr<ModelFolder> folder = ModelFolder::Choose("");
  if (Archive::HasModel())
    json.Field("model", std::filesystem::path(folder->path).filename().string());
  json.Field("command", folder.ok() ? InstallCommand(folder->path)
                                    : "# Start the server with NEARKIN_MODEL set to a folder.");
  json.EndObject();
}

absl::Status ShowSchool(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Row school, call.app.data.database().QueryOne(R"sql(
      SELECT retention_days, last_backup, json_object(
        'essays', (SELECT count(*) FROM findings JOIN results r ON r.id = result
                   JOIN assignments a ON a.id = assignment WHERE archive AND status != 'unread'),
        'documents', (SELECT coalesce(sum(documents), 0) FROM libraries)) AS "archive:json"
      FROM school)sql",
                                                                          {}));
  JsonWriter json;
  school.WriteFields(json.BeginObject());
  WriteMeaning(json.Field("disk_free", call.app.data.FreeBytes()).Key("meaning"));
  return call.Reply(json.EndObject().text());
}

struct Retention {
  void Declare(Fields& fields) {
    fields
        .Add("retention_days", &days,
             "Each night, erase assignments whose last upload is older; 0 is off")
        .Range(0, 36500)
        .Required();
    fields.Add("dry_run", &dry_run, "Say what it would erase now, and change nothing");
  }

  int days = 0;
  bool dry_run = false;
};

absl::Status ChangeSchool(Call& call, Retention& retention) {
  Database& database = call.app.data.database();
  if (!retention.dry_run) {
    NK_RETURN_IF_ERROR(
        database.Run("UPDATE school SET retention_days = nullif(?, 0)", {retention.days}));
    call.app.log.Write(
        fmt::format("{} has set retention to {} days", call.user().name, retention.days));
    NoOptions none;
    return ShowSchool(call, none);
  }
  NK_ASSIGN_OR_RETURN(const Ids expired,
                      retention.days > 0 ? FindExpired(database, retention.days) : Ids());
  NK_ASSIGN_OR_RETURN(const Row essays,
                      database.QueryOne("SELECT count(*) FROM files WHERE role = 'essays' AND "
                                        "state != 'replaced' AND NOT paperwork "
                                        "AND assignment IN (SELECT value FROM json_each(?))",
                                        {AsJsonArray(expired)}));
  return call.Reply(Figures{{"assignments", uint64_t{expired.size()}},
                            {"essays", static_cast<uint64_t>(essays.Integer(0))}});
}

// All of them, unless `only` is an id.
absl::Status WriteLibraries(Call& call, int64_t only, JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, call.app.data.database().Query(R"sql(
      SELECT id, id IN (SELECT library FROM library_uploads) AS _due, error, name, documents, problems AS "problems:json"
      FROM libraries WHERE ?1 IN (0, id) ORDER BY id)sql",
                                                                                  {only}));
  if (only != 0 && rows.empty()) return Missing("the library has been removed.");
  for (const Row& row : rows) {
    row.WriteFields(json.BeginObject());
    const auto progress = row.Flag(1) ? call.app.librarian.Progress(row.Integer(0)) : std::nullopt;
    if (progress) json.Key("progress").Raw(*progress);
    json.Field("state", progress       ? "reading"
                        : row.Flag(1)  ? "waiting"
                        : row.Maybe(2) ? "failed"
                                       : "done")
        .EndObject();
  }
  return absl::OkStatus();
}

absl::Status ListLibraries(Call& call, NoOptions&) {
  JsonWriter json;
  NK_RETURN_IF_ERROR(WriteLibraries(call, 0, json.BeginObject().Key("libraries").BeginArray()));
  return call.Reply(json.EndArray().EndObject().text());
}

absl::Status ReplyWithLibrary(Call& call, int64_t library) {
  JsonWriter json;
  NK_RETURN_IF_ERROR(WriteLibraries(call, library, json));
  return call.Reply(json.text());
}

struct NewLibrary {
  void Declare(Fields& fields) {
    DeclareName(fields, "name", &name, "What teachers see beside a match").Required();
  }

  std::string name;
};

absl::Status AddLibrary(Call& call, NewLibrary& library) {
  NK_ASSIGN_OR_RETURN(const Row added,
                      call.app.data.database().QueryOne(
                          "INSERT INTO libraries (name) SELECT ?1 WHERE ?1 NOT IN (SELECT name "
                          "FROM libraries) RETURNING id",
                          {library.name},
                          absl::AlreadyExistsError(
                              "there is a library of that name already. Add the files to it.")));
  return ReplyWithLibrary(call, added.Integer(0));
}

absl::StatusOr<int64_t> FindLibrary(Call& call) {
  NK_ASSIGN_OR_RETURN(const Row row,
                      call.app.data.database().QueryOne(
                          "SELECT id FROM libraries WHERE id = ?", {call.subject()},
                          Missing("there is no such library. It may have been removed.")));
  return row.Integer(0);
}

struct LibraryFiles : ReadRequest {
  void Declare(Fields& fields) { documents.Declare(fields); }
};

absl::Status AddFiles(Call& call, LibraryFiles& reading) {
  NK_ASSIGN_OR_RETURN(const int64_t library, FindLibrary(call));
  if (call.upload() == nullptr) return BadRequest("send the `documents` as files.");
  NK_RETURN_IF_ERROR(
      call.app.librarian.Submit(library, RequestAsJson(ReadOrder{reading}), *call.upload()));
  return ReplyWithLibrary(call, library);
}

absl::Status RemoveLibrary(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const int64_t library, FindLibrary(call));
  NK_RETURN_IF_ERROR(call.app.librarian.Remove(library));
  call.app.caretaker.Finish();
  return call.Reply("{}");
}

}  // namespace

std::vector<Endpoint> SchoolEndpoints() {
  return {{.method = "GET",
           .path = "/v1/school",
           .name = "get_school",
           .summary = "The school's retention, model, archive, last backup and free disk",
           .access = Access::kAdministrator,
           .action = Handler(ShowSchool),
           .result = "School"},
          {.method = "PATCH",
           .path = "/v1/school",
           .name = "change_school",
           .summary = "Set how long assignments are kept",
           .access = Access::kAdministrator,
           .action = Handler(ChangeSchool),
           .body = Endpoint::Body::kJson,
           .result = "Object"},
          Reading("/v1/libraries", "list_libraries",
                  "The sources that every assignment is checked against", Handler(ListLibraries),
                  "Libraries"),
          {.method = "POST",
           .path = "/v1/libraries",
           .name = "add_library",
           .summary = "Make an empty library",
           .access = Access::kAdministrator,
           .action = Handler(AddLibrary),
           .stores = true,
           .body = Endpoint::Body::kJson,
           .status = 201,
           .result = "Library"},
          {.method = "POST",
           .path = "/v1/libraries/{library}/files",
           .name = "add_to_library",
           .summary = "Add files to a library. They are read in the background",
           .access = Access::kAdministrator,
           .action = Handler(AddFiles),
           .stores = true,
           .logged = true,
           .body = Endpoint::Body::kJson,
           .files = {{"documents", /*required=*/true}},
           .status = 202,
           .result = "Library"},
          {.method = "DELETE",
           .path = "/v1/libraries/{library}",
           .name = "remove_library",
           .summary = "Take a library out of the archive. Stored results keep their matches",
           .access = Access::kAdministrator,
           .action = Handler(RemoveLibrary),
           .lane = Lane::kBulk,
           .logged = true,
           .result = "Object"}};
}

}  // namespace nearkin::server
