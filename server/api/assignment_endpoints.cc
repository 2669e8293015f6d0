// Assignments, their files and whose those are, and asking for a check.
#include "indexer/input/streams/names.h"
#include "query/essays/authors/entry_name.h"
#include "server/api/school_calls.h"
#include "server/school/listings.h"
#include "server/school/students.h"

namespace nearkin::server {
namespace {

Database::Argument OrNull(std::optional<bool> on) {
  return on ? Database::Argument(int64_t{*on}) : nullptr;
}

// The checker is asked first, since it must not be within a transaction.
absl::Status Write(Call& call, int64_t assignment, bool with_files, JsonWriter& json) {
  const std::optional<std::string> progress = call.app.checker.Progress(assignment);
  Database& database = call.app.data.database();
  return database.Transact([&] {
    NK_RETURN_IF_ERROR(
        FindOwn(database, call.user(), Thing::kAssignment, std::to_string(assignment)).status());
    return WriteAssignment(database, assignment, progress, with_files, json);
  });
}

// Does `work` on the assignment that the path names, and gives its id.
absl::StatusOr<int64_t> Change(Call& call, Thing thing,
                               absl::FunctionRef<absl::Status(Database&, const Owned&)> work) {
  int64_t assignment = 0;
  NK_RETURN_IF_ERROR(WithOwn(call, thing, [&](Database& database, const Owned& owned) {
    assignment = owned.assignment;
    return work(database, owned);
  }));
  call.app.checker.Wake(assignment);
  return assignment;
}

absl::Status ReplyWith(Call& call, const absl::StatusOr<int64_t>& assignment,
                       bool with_files = true) {
  NK_RETURN_IF_ERROR(assignment.status());
  JsonWriter json;
  NK_RETURN_IF_ERROR(Write(call, *assignment, with_files, json));
  return call.Reply(json.text());
}

struct Settings {
  void Declare(Fields& fields) {
    DeclareName(fields, "name", &name, "Such as Essay 2");
    fields.Add("archive", &archive, "Check later assignments against these essays").Default("true");
    fields.Add("own_work", &own_work, "Count a student's own archived work").Default("false");
    fields.Add("folder_per_student", &folder_per_student, "Each folder is one student's")
        .Default("false");
  }

  std::string name;
  std::optional<bool> archive;
  std::optional<bool> own_work;
  std::optional<bool> folder_per_student;
};

absl::Status Add(Call& call, Settings& settings) {
  int64_t assignment = 0;
  NK_RETURN_IF_ERROR(WithOwn(call, Thing::kCourse, [&](Database& database, const Owned& course) {
    if (settings.name.empty()) return BadRequest("`name` is required.");
    NK_ASSIGN_OR_RETURN(
        const Row row,
        database.QueryOne(
            "INSERT INTO assignments (course, name, created, archive, own_work, "
            "folder_per_student) "
            "SELECT id, ?, ?, coalesce(?, 1) AND NOT sample, coalesce(?, 0), coalesce(?, 0) "
            "FROM courses WHERE id = ? RETURNING id",
            {settings.name, Timestamp(), OrNull(settings.archive), OrNull(settings.own_work),
             OrNull(settings.folder_per_student), course.id}));
    assignment = row.Integer(0);
    return absl::OkStatus();
  }));
  return ReplyWith(call, assignment);
}

absl::Status ChangeSettings(Call& call, Settings& settings) {
  return ReplyWith(
      call, Change(call, Thing::kAssignment, [&](Database& database, const Owned& own) {
        if (settings.archive) NK_RETURN_IF_ERROR(call.app.archive.MarkStale(own.id));
        return database.Run(R"sql(
        UPDATE assignments SET name = coalesce(nullif(?1, ''), name),
          archive = coalesce(?2, archive) AND NOT (SELECT sample FROM courses WHERE id = course),
          revision = revision + (coalesce(?3, own_work) != own_work
                                 OR coalesce(?4, folder_per_student) != folder_per_student),
          own_work = coalesce(?3, own_work), folder_per_student = coalesce(?4, folder_per_student)
        WHERE id = ?5)sql",
                            {settings.name, OrNull(settings.archive), OrNull(settings.own_work),
                             OrNull(settings.folder_per_student), own.id});
      }));
}

struct ShowOptions {
  void Declare(Fields& fields) { fields.Add("files", &files, "List the files").Default("true"); }

  bool files = true;
};

absl::StatusOr<Owned> OwnAssignment(Call& call) {
  return FindOwn(call.app.data.database(), call.user(), Thing::kAssignment, call.subject());
}

absl::Status Show(Call& call, ShowOptions& options) {
  NK_ASSIGN_OR_RETURN(const Owned assignment, OwnAssignment(call));
  return ReplyWith(call, assignment.id, options.files);
}

absl::Status ShowHistory(Call& call, NoOptions&) {
  return ReplyAbout(
      call, Thing::kAssignment, [&](Database& database, const Owned& own, auto& json) {
        NK_RETURN_IF_ERROR(
            WriteHistory(database, own.id, call.user(), json.BeginObject().Key("events")));
        json.EndObject();
        return absl::OkStatus();
      });
}

absl::Status RequireEssays(Database& database, int64_t assignment) {
  return database
      .QueryOne(
          "SELECT 1 FROM files WHERE assignment = ? AND role = 'essays' AND state = 'current'",
          {assignment}, BadRequest("there are no essays to check. Add some first."))
      .status();
}

struct UploadOptions : IntakeOptions {
  void Declare(Fields& fields) {
    fields.Add("check", &check, "Check the assignment afterwards").Default("true");
    fields.Choice<SameName>("same_name", &same_name,
                            {{"replace", SameName::kReplace}, {"keep", SameName::kKeep}},
                            "What a loose essay does to one of its name");
    fields.Add("replaces", &replaces, "The id of the file that this one stands in for")
        .Range(0, 1e15);
  }

  bool check = true;
};

absl::Status AddFiles(Call& call, UploadOptions& options) {
  NK_ASSIGN_OR_RETURN(const Owned assignment, OwnAssignment(call));
  if (call.upload() == nullptr) return BadRequest("send the files as multipart/form-data.");
  IntakeCounts counts;
  NK_RETURN_IF_ERROR(UnpackUpload(call, *call.upload(), [&](std::span<SchoolFile> files) {
    const auto take = [&](Database& database, const Owned& own) {
      NK_ASSIGN_OR_RETURN(counts, TakeIn(database, own.id, call.user(), files, options));
      NK_ASSIGN_OR_RETURN(
          const std::vector<Row> up_to_date,
          database.Query("SELECT 1 FROM results r JOIN assignments a ON a.id = assignment "
                         "WHERE a.id = ? AND r.revision = a.revision",
                         {own.id}));
      const bool due = options.check && up_to_date.empty() && RequireEssays(database, own.id).ok();
      return due ? Checker::MarkDue(database, own.id, call.user()) : absl::OkStatus();
    };
    return Change(call, Thing::kAssignment, take).status();
  }));
  JsonWriter json;
  json.BeginObject().Field("added", counts.added).Field("replaced", counts.replaced);
  json.Field("unchanged", counts.unchanged).Key("assignment");
  NK_RETURN_IF_ERROR(Write(call, assignment.id, /*with_files=*/true, json));
  return call.Reply(json.EndObject().text());
}

absl::Status StartCheck(Call& call, NoOptions&) {
  return ReplyWith(call,
                   Change(call, Thing::kAssignment, [&](Database& database, const Owned& own) {
                     NK_RETURN_IF_ERROR(RequireEssays(database, own.id));
                     return Checker::MarkDue(database, own.id, call.user());
                   }));
}

absl::Status StopCheck(Call& call, NoOptions&) {
  return ReplyWith(call, Change(call, Thing::kAssignment, [](Database& database, const Owned& own) {
                     return database.Run("UPDATE assignments SET asked = NULL WHERE id = ?",
                                         {own.id});
                   }));
}

struct FileOptions {
  void Declare(Fields& fields) {
    fields.Add("left_out", &left_out, "Keep the file, and leave it out of later checks")
        .Default("unchanged");
    fields.Add("student", &student, "The id of the student who wrote it").Range(1, 1e15);
    DeclareName(fields, "student_name", &name, "Or the name of one, who may be new");
    DeclareTyped(fields, "student_id", &number, 200, "With `student_name`, for the gradebook");
    fields.Add("unknown", &unknown, "It is no known student's");
    fields.Add("automatic", &automatic, "Let the next check find whose it is");
  }

  int corrections() const { return student.has_value() + !name.empty() + unknown + automatic; }

  std::optional<bool> left_out;
  std::optional<uint64_t> student;
  std::string name;
  std::string number;
  bool unknown = false;
  bool automatic = false;
};

absl::Status CorrectAuthor(Call& call, Database& database, const Owned& file,
                           const FileOptions& options) {
  Database::Argument student = nullptr;
  if (options.student) {
    NK_ASSIGN_OR_RETURN(const Owned chosen, FindOwn(database, call.user(), Thing::kStudent,
                                                    std::to_string(*options.student)));
    if (chosen.course != file.course) return BadRequest("choose a student of this course.");
    student = chosen.id;
  } else if (!options.name.empty()) {
    NK_ASSIGN_OR_RETURN(student, NameStudent(database, file.course, options.name, options.number));
  }
  // An erasure of a student must find the files that this one replaced too.
  NK_RETURN_IF_ERROR(
      database
          .QueryOne("UPDATE files SET student = ?, corrected = ? WHERE role = 'essays' AND "
                    "assignment = ? AND (id = ?4 OR state = 'replaced' AND student IS NULL AND "
                    "name = (SELECT name FROM files WHERE id = ?4)) RETURNING id",
                    {student, int64_t{!options.automatic}, file.assignment, file.id},
                    BadRequest("only an essay has a student."))
          .status());
  return DropStudentsWithoutFiles(database, file.course);
}

absl::Status ChangeFile(Call& call, FileOptions& options) {
  const auto change = [&](Database& database, const Owned& file) {
    if (options.corrections() > 1)
      return BadRequest("give one of `student`, `student_name`, `unknown` and `automatic`.");
    if (options.corrections() == 1)
      NK_RETURN_IF_ERROR(CorrectAuthor(call, database, file, options));
    if (options.left_out) {
      NK_RETURN_IF_ERROR(
          database
              .QueryOne(
                  "UPDATE files SET state = ? WHERE id = ? AND state != 'replaced' RETURNING id",
                  {*options.left_out ? "left-out" : "current", file.id},
                  BadRequest("this file has been replaced. Upload it again to use it."))
              .status());
    }
    return database.Run("UPDATE assignments SET revision = revision + 1 WHERE id = ?",
                        {file.assignment});
  };
  NK_RETURN_IF_ERROR(Change(call, Thing::kFile, change).status());
  return call.Reply("{}");
}

absl::Status DownloadOriginal(Call& call, NoOptions&) {
  Row row;
  NK_RETURN_IF_ERROR(WithOwn(call, Thing::kFile, [&](Database& database, const Owned& file) {
    NK_ASSIGN_OR_RETURN(
        row,
        database.QueryOne("SELECT name, bytes FROM files JOIN contents ON file = id WHERE id = ?",
                          {file.id}));
    return absl::OkStatus();
  }));
  const std::string name = row.Text(0);
  const std::string_view own_name = OriginalName(name);
  return call.ReplyWithDownload(row.Text(1),
                                own_name.find('.') != name.npos ? own_name : BaseName(name));
}

}  // namespace

std::vector<Endpoint> AssignmentEndpoints() {
  Endpoint upload = Changing("POST", "/v1/assignments/{assignment}/files", "add_files",
                             "Add essays or what they are checked with, all or none",
                             Handler(AddFiles), "Object");
  upload.stores = true;
  upload.files = {{role::kEssays},
                  {role::kTemplate},
                  {role::kReadings},
                  {role::kSources},
                  {role::kRoster, /*required=*/false, /*repeated=*/false}};
  return {Changing("POST", "/v1/courses/{course}/assignments", "add_assignment",
                   "Make an assignment", Handler(Add), "Assignment", 201),
          Reading("/v1/assignments/{assignment}", "get_assignment",
                  "An assignment's state, results and files", Handler(Show), "Assignment"),
          Changing("PATCH", "/v1/assignments/{assignment}", "change_assignment",
                   "Rename an assignment, or change how it is checked", Handler(ChangeSettings),
                   "Assignment"),
          Reading("/v1/assignments/{assignment}/history", "get_history",
                  "Who uploaded, checked and decided what", Handler(ShowHistory), "Object"),
          std::move(upload),
          Changing("POST", "/v1/assignments/{assignment}/check", "check_assignment",
                   "Check an assignment. Its earlier results stay", Handler(StartCheck),
                   "Assignment", 202),
          Changing("DELETE", "/v1/assignments/{assignment}/check", "stop_assignment_check",
                   "Stop an assignment's check", Handler(StopCheck), "Assignment"),
          Changing("PATCH", "/v1/files/{file}", "change_file",
                   "Say whose an essay is, or leave a file out", Handler(ChangeFile), "Object"),
          Reading("/v1/files/{file}/original", "get_original", "A file as it was uploaded",
                  Handler(DownloadOriginal), "application/octet-stream")};
}

}  // namespace nearkin::server
