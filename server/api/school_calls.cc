#include "server/api/school_calls.h"

#include <absl/cleanup/cleanup.h>

#include "indexer/input/streams/names.h"

namespace nearkin::server {

absl::Status WithOwn(Call& call, Thing thing,
                     absl::FunctionRef<absl::Status(Database&, const Owned&)> work) {
  Database& database = call.app.data.database();
  return database.Transact([&] {
    NK_ASSIGN_OR_RETURN(const Owned owned, FindOwn(database, call.user(), thing, call.subject()));
    return work(database, owned);
  });
}

absl::Status ReplyAbout(
    Call& call, Thing thing,
    absl::FunctionRef<absl::Status(Database&, const Owned&, JsonWriter&)> work) {
  JsonWriter json;
  NK_RETURN_IF_ERROR(WithOwn(call, thing, [&](Database& database, const Owned& owned) {
    return work(database, owned, json);
  }));
  return call.Reply(json.text());
}

Field& DeclareTyped(Fields& fields, std::string_view name, std::string* target, size_t most_bytes,
                    std::string_view help) {
  const auto parse = [=](const std::string& value) {
    *target = Trim(value);
    if (target->size() <= most_bytes) return absl::OkStatus();
    return BadRequest("the {} is too long. Shorten it to {} letters.", name, most_bytes / 2);
  };
  return fields.Parsed(
      name, parse, [=] { return *target; }, help);
}

Field& DeclareName(Fields& fields, std::string_view name, std::string* target,
                   std::string_view help) {
  constexpr size_t kMostBytes = 400;
  fields.AddRule([=](const Fields& all) {
    return all.IsGiven(name) && target->empty() ? BadRequest("the name is empty. Type one.")
                                                : absl::OkStatus();
  });
  return DeclareTyped(fields, name, target, kMostBytes, help);
}

absl::Status UnpackUpload(Call& call, const Upload& upload,
                          absl::FunctionRef<absl::Status(std::span<SchoolFile>)> take) {
  const Task task = {.kind = std::string(Task::kUnpack),
                     .uploads = upload.folder(),
                     .output = call.app.data.NewTemporaryPath()};
  NK_RETURN_IF_ERROR(MakeFolder(task.output));
  const absl::Cleanup remove = [&] { RemoveAll(task.output).IgnoreError(); };
  std::vector<SchoolFile> files;
  Observer nobody;
  NK_RETURN_IF_ERROR(call.app.tasks.Run(
      task, nobody,
      [&](std::string_view frame) {
        ByteReader reader(frame);
        files.push_back(SchoolFile::Read(reader));
        return absl::OkStatus();
      },
      [&] { return call.app.out_of_time.load(); }));
  if (files.empty())
    return BadRequest("there was no file in that. Choose the essays, or their zip.");
  NK_RETURN_IF_ERROR(call.CheckRoom());
  return take(files);
}

}  // namespace nearkin::server
