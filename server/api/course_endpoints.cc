// Courses, their teachers and their students, and the sample course.
#include "server/api/school_calls.h"
#include "server/school/listings.h"
#include "server/school/sample.h"
#include "server/school/students.h"

namespace nearkin::server {
namespace {

struct CourseOptions {
  void Declare(Fields& fields) {
    DeclareName(fields, "name", &name, "Such as History 9, 2026").Required();
  }

  std::string name;
};

absl::StatusOr<int64_t> AddCourse(Database& database, const User& teacher, std::string_view name,
                                  bool sample) {
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database.QueryOne("INSERT INTO courses (name, sample, created) VALUES (?, ?, ?) RETURNING id",
                        {name, int64_t{sample}, Timestamp()}));
  NK_RETURN_IF_ERROR(
      database.Run("INSERT INTO teachers VALUES (?, ?)", {row.Integer(0), teacher.id}));
  return row.Integer(0);
}

absl::Status List(Call& call, NoOptions&) {
  Database& database = call.app.data.database();
  JsonWriter json;
  json.BeginObject().Field("meaning", Archive::HasModel()).Key("courses");
  NK_RETURN_IF_ERROR(database.Transact([&] { return WriteCourses(database, call.user(), json); }));
  return call.Reply(json.EndObject().text());
}

absl::Status Add(Call& call, CourseOptions& options) {
  Database& database = call.app.data.database();
  JsonWriter json;
  NK_RETURN_IF_ERROR(database.Transact([&] {
    NK_ASSIGN_OR_RETURN(const int64_t course,
                        AddCourse(database, call.user(), options.name, /*sample=*/false));
    return WriteCourse(database, course, json);
  }));
  return call.Reply(json.text());
}

absl::Status Show(Call& call, NoOptions&) {
  return ReplyAbout(call, Thing::kCourse, [](Database& database, const Owned& course, auto& json) {
    return WriteCourse(database, course.id, json);
  });
}

absl::Status Rename(Call& call, CourseOptions& options) {
  return ReplyAbout(call, Thing::kCourse, [&](Database& database, const Owned& course, auto& json) {
    NK_RETURN_IF_ERROR(
        database.Run("UPDATE courses SET name = ? WHERE id = ?", {options.name, course.id}));
    return WriteCourse(database, course.id, json);
  });
}

absl::Status ListColleagues(Call& call, NoOptions&) {
  JsonWriter json;
  NK_RETURN_IF_ERROR(call.app.data.database().WriteRows(
      "SELECT name, coalesce(display_name, name) AS display_name FROM users WHERE id != ? "
      "ORDER BY 2",
      {call.user().id}, json.BeginObject().Key("colleagues")));
  return call.Reply(json.EndObject().text());
}

absl::Status AddTeacher(Call& call, NoOptions&) {
  return ReplyAbout(call, Thing::kCourse, [&](Database& database, const Owned& course, auto& json) {
    NK_ASSIGN_OR_RETURN(const User teacher, call.app.accounts.FindUser(call.subject(1)));
    NK_RETURN_IF_ERROR(
        database.Run("INSERT OR IGNORE INTO teachers VALUES (?, ?)", {course.id, teacher.id}));
    return WriteCourse(database, course.id, json);
  });
}

absl::Status RemoveTeacher(Call& call, NoOptions&) {
  return ReplyAbout(call, Thing::kCourse, [&](Database& database, const Owned& course, auto& json) {
    NK_ASSIGN_OR_RETURN(const User teacher, call.app.accounts.FindUser(call.subject(1)));
    NK_RETURN_IF_ERROR(database.Run("DELETE FROM teachers WHERE course = ? AND user = ?",
                                    {course.id, teacher.id}));
    const absl::Status last = absl::AlreadyExistsError(
        "a course needs a teacher. Add a colleague first, or erase the course.");
    NK_RETURN_IF_ERROR(
        database.QueryOne("SELECT 1 FROM teachers WHERE course = ?", {course.id}, last).status());
    if (teacher.id != call.user().id) return WriteCourse(database, course.id, json);
    json.Raw("{}");
    return absl::OkStatus();
  });
}

absl::Status ShowStudent(Call& call, NoOptions&) {
  return ReplyAbout(call, Thing::kStudent,
                    [](Database& database, const Owned& student, auto& json) {
                      return WriteStudent(database, student.id, json);
                    });
}

struct StudentOptions {
  void Declare(Fields& fields) {
    DeclareName(fields, "name", &name, "As it is shown from now on");
    fields.Add("student_id", &number, "For the gradebook");
    fields
        .Add("same_as", &same_as, "Another entry of the same person, which takes this one's essays")
        .Range(1, 1e15);
  }

  std::string name;
  std::optional<std::string> number;
  std::optional<uint64_t> same_as;
};

absl::Status ChangeStudent(Call& call, StudentOptions& options) {
  return ReplyAbout(call, Thing::kStudent, [&](Database& database, Owned student, auto& json) {
    if (options.same_as) {
      NK_ASSIGN_OR_RETURN(const Owned kept, FindOwn(database, call.user(), Thing::kStudent,
                                                    std::to_string(*options.same_as)));
      if (kept.course != student.course || kept.id == student.id)
        return BadRequest("choose another student of the same course.");
      NK_RETURN_IF_ERROR(JoinStudents(database, student.id, kept.id));
      student = kept;
    }
    NK_RETURN_IF_ERROR(database.Run(
        "UPDATE students SET name = coalesce(nullif(?, ''), name), number = coalesce(?, number) "
        "WHERE id = ?",
        {options.name, options.number ? Database::Argument(*options.number) : nullptr,
         student.id}));
    return WriteStudent(database, student.id, json);
  });
}

absl::Status AddSampleCourse(Call& call, std::span<SchoolFile> files) {
  Database& database = call.app.data.database();
  NK_ASSIGN_OR_RETURN(const int64_t course,
                      AddCourse(database, call.user(), "Sample course", /*sample=*/true));
  NK_ASSIGN_OR_RETURN(
      const Row assignment,
      database.QueryOne("INSERT INTO assignments (course, name, created, archive, own_work, "
                        "folder_per_student) VALUES (?, 'Sample essays', ?, 0, 0, 0) RETURNING id",
                        {course, Timestamp()}));
  NK_RETURN_IF_ERROR(TakeIn(database, assignment.Integer(0), call.user(), files, {}).status());
  return Checker::MarkDue(database, assignment.Integer(0), call.user());
}

absl::Status OpenSample(Call& call, NoOptions&) {
  Upload upload(call.app.data.NewTemporaryPath(), {role::kEssays, role::kSources, role::kTemplate});
  for (const auto& [path, bytes] : SampleFiles()) {
    const std::string_view field = path.starts_with("class/")     ? role::kEssays
                                   : path.starts_with("sources/") ? role::kSources
                                                                  : role::kTemplate;
    NK_RETURN_IF_ERROR(upload.BeginPart(std::string(field), std::string(path)));
    NK_RETURN_IF_ERROR(upload.AppendToPart(bytes));
  }
  NK_RETURN_IF_ERROR(upload.Finish());
  Database& database = call.app.data.database();
  const auto find = [&] {
    return database.QueryOne(
        "SELECT course, a.id AS assignment FROM assignments a JOIN teachers USING (course) "
        "JOIN courses c ON c.id = course WHERE user = ? AND sample ORDER BY a.id",
        {call.user().id});
  };
  JsonWriter json;
  NK_RETURN_IF_ERROR(UnpackUpload(call, upload, [&](std::span<SchoolFile> files) {
    return database.Transact([&] {
      if (!find().ok()) NK_RETURN_IF_ERROR(AddSampleCourse(call, files));
      NK_ASSIGN_OR_RETURN(const Row sample, find());
      sample.WriteFields(json.BeginObject());
      return absl::OkStatus();
    });
  }));
  call.app.checker.Wake();
  return call.Reply(json.EndObject().text());
}

}  // namespace

std::vector<Endpoint> CourseEndpoints() {
  Endpoint sample = Changing("POST", "/v1/sample", "open_sample",
                             "Make your sample course, unless you have one, and check it",
                             Handler(OpenSample), "Object");
  sample.lane = Lane::kBulk;
  return {
      Reading("/v1/courses", "list_courses", "The courses that you teach", Handler(List),
              "Courses"),
      Changing("POST", "/v1/courses", "add_course", "Make a course", Handler(Add), "Course", 201),
      Reading("/v1/courses/{course}", "get_course",
              "A course's assignments, students and recurring pairs", Handler(Show), "Course"),
      Changing("PATCH", "/v1/courses/{course}", "rename_course", "Rename a course", Handler(Rename),
               "Course"),
      Reading("/v1/colleagues", "list_colleagues", "Those with whom you can share a course",
              Handler(ListColleagues), "Object"),
      Changing("PUT", "/v1/courses/{course}/teachers/{user}", "add_teacher",
               "Share a course with a colleague", Handler(AddTeacher), "Course"),
      Changing("DELETE", "/v1/courses/{course}/teachers/{user}", "remove_teacher",
               "Take a teacher off a course", Handler(RemoveTeacher), "Object"),
      Reading("/v1/students/{student}", "get_student", "A student's work across assignments",
              Handler(ShowStudent), "Student"),
      Changing("PATCH", "/v1/students/{student}", "change_student",
               "Correct a student's name or id, or join two entries", Handler(ChangeStudent),
               "Student"),
      std::move(sample)};
}

}  // namespace nearkin::server
