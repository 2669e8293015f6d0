#include "server/school/listings.h"

#include "query/essays/authors/entry_name.h"

namespace nearkin::server {
namespace {

// Each essay of an assignment's newest result, with its score and its mark.
constexpr std::string_view kEssays = R"sql(
  WITH essays AS (
    SELECT n.*, assignment, student, m.state AS mark, note,
      iif(status = 'unread', NULL, 1.0 * counted_words / max(scored_words, 1)) AS score
    FROM findings n JOIN files f ON f.id = n.file
    LEFT JOIN marks m ON m.id = (SELECT max(id) FROM marks WHERE file = n.file)))sql";

// Of the assignments `a`. The first parameter says whether a check is running.
constexpr std::string_view kSummary = R"sql(
  a.id, a.name, a.created, r.id AS result,
  CASE WHEN asked IS NOT NULL THEN iif(?1, 'checking', 'waiting')
       WHEN error IS NOT NULL THEN 'failed'
       WHEN r.id IS NOT NULL THEN 'done'
       WHEN EXISTS (SELECT * FROM files WHERE assignment = a.id AND role = 'essays') THEN 'unchecked'
       ELSE 'empty' END AS state,
  coalesce(r.revision != a.revision, 0) AS "outdated:flag",
  (SELECT date(max(added), (SELECT retention_days FROM school WHERE retention_days) || ' days')
   FROM files WHERE assignment = a.id) AS erase_on,
  (SELECT count(*) FROM files WHERE assignment = a.id AND role = 'essays' AND state = 'current'
     AND NOT paperwork) AS essays,
  (SELECT count(*) FROM essays WHERE result = r.id AND status != 'checked') AS unread,
  (SELECT count(*) FROM essays WHERE result = r.id AND counted_words > 0) AS matched,
  (SELECT count(*) FROM essays WHERE result = r.id AND mark = 'reviewed') AS reviewed,
  (SELECT count(*) FROM essays WHERE result = r.id AND mark = 'follow-up') AS follow_up
  FROM assignments a
  LEFT JOIN results r ON r.id = (SELECT max(id) FROM results WHERE assignment = a.id))sql";

constexpr std::string_view kCourse = R"sql(
  (SELECT json_object('id', id, 'name', name, 'sample', json(iif(sample, 'true', 'false')))
   FROM courses WHERE id = course) AS "course:json")sql";

// The first two columns are read by place.
constexpr std::string_view kFiles = R"sql(
  SELECT f.name, f.id, role, state, paperwork AS "paperwork:flag", size, added, added_by,
    corrected AS "corrected:flag", status, score, place,
    iif(s.id IS NULL, NULL,
        json_object('id', s.id, 'name', s.name, 'student_id', number)) AS "student:json"
  FROM files f LEFT JOIN students s ON s.id = f.student LEFT JOIN essays ON file = f.id)sql";

void WriteFile(const Row& row, JsonWriter& json) {
  const std::string name = row.Text(0);
  row.WriteFields(json.BeginObject());
  json.Field("file", OriginalName(name)).EndObject();
}

absl::Status WriteTeachers(Database& database, int64_t course, JsonWriter& json) {
  return database.WriteRows(
      "SELECT name, coalesce(display_name, name) AS display_name FROM teachers "
      "JOIN users ON id = user WHERE course = ? ORDER BY 2",
      {course}, json.Key("teachers"));
}

}  // namespace

absl::Status WriteCourses(Database& database, const User& teacher, JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> courses, database.Query(R"sql(
      SELECT id, name, sample AS "sample:flag", created,
        (SELECT count(*) FROM assignments WHERE course = c.id) AS assignments,
        (SELECT count(*) FROM students WHERE course = c.id) AS students
      FROM courses c JOIN teachers ON course = id WHERE user = ? ORDER BY sample, id DESC)sql",
                                                                     {teacher.id}));
  json.BeginArray();
  for (const Row& course : courses) {
    course.WriteFields(json.BeginObject());
    NK_RETURN_IF_ERROR(WriteTeachers(database, course.Integer(0), json));
    json.EndObject();
  }
  json.EndArray();
  return absl::OkStatus();
}

absl::Status WriteCourse(Database& database, int64_t course, JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(
      const Row row, database.QueryOne(
                         R"(SELECT id, name, sample AS "sample:flag", created, expired, last_expired
             FROM courses WHERE id = ?)",
                         {course}));
  row.WriteFields(json.BeginObject());
  NK_RETURN_IF_ERROR(WriteTeachers(database, course, json));
  NK_RETURN_IF_ERROR(database.WriteRows(
      fmt::format("{} SELECT {} WHERE course = ?2 ORDER BY a.id DESC", kEssays, kSummary),
      {int64_t{0}, course}, json.Key("assignments")));
  NK_RETURN_IF_ERROR(database.WriteRows(fmt::format(R"sql({}
      SELECT id, name, number AS student_id,
        (SELECT count(*) FROM files WHERE student = s.id AND state = 'current') AS essays,
        (SELECT max(score) FROM essays WHERE student = s.id) AS highest_score,
        (SELECT count(*) FROM essays WHERE student = s.id AND mark = 'follow-up') AS follow_up
      FROM students s WHERE course = ? ORDER BY name COLLATE NOCASE)sql",
                                                    kEssays),
                                        {course}, json.Key("students")));
  NK_RETURN_IF_ERROR(WriteRecurringPairs(database, course, 0, json.Key("pairs")));
  json.EndObject();
  return absl::OkStatus();
}

absl::Status WriteAssignment(Database& database, int64_t assignment,
                             const std::optional<std::string>& progress, bool with_files,
                             JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(const Row row,
                      database.QueryOne(fmt::format(R"sql({}
      SELECT asked IS NOT NULL AS _due, archive AS "archive:flag",
        own_work AS "own_work:flag", folder_per_student AS "folder_per_student:flag", error, {}, {}
      WHERE a.id = ?2)sql",
                                                    kEssays, kCourse, kSummary),
                                        {int64_t{progress.has_value()}, assignment}));
  row.WriteFields(json.BeginObject());
  if (progress && row.Flag(0)) json.Key("progress").Raw(*progress);
  NK_RETURN_IF_ERROR(database.WriteRows(
      "SELECT id, created, asked_by, essays FROM results WHERE assignment = ? ORDER BY id DESC",
      {assignment}, json.Key("results")));
  if (with_files) {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> files,
        database.Query(
            fmt::format("{} {} WHERE f.assignment = ? ORDER BY f.name, f.id", kEssays, kFiles),
            {assignment}));
    json.Key("files").BeginArray();
    for (const Row& file : files) WriteFile(file, json);
    json.EndArray();
  }
  json.EndObject();
  return absl::OkStatus();
}

absl::Status WriteStudent(Database& database, int64_t student, JsonWriter& json) {
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database.QueryOne(fmt::format("SELECT course AS _course, id, name, number AS student_id, {} "
                                    "FROM students WHERE id = ?",
                                    kCourse),
                        {student}));
  row.WriteFields(json.BeginObject());
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> files,
      database.Query(fmt::format("{} {} WHERE f.student = ? ORDER BY f.assignment DESC, f.id DESC",
                                 kEssays, kFiles),
                     {student}));
  json.Key("work").BeginArray();
  for (const Row& file : files) {
    NK_ASSIGN_OR_RETURN(const Row about, database.QueryOne(fmt::format(R"sql({}
        SELECT json_object('id', a.id, 'name', a.name) AS "assignment:json", result,
          iif(mark IS NULL, NULL, json_object('state', mark, 'note', note)) AS "mark:json"
        FROM files f JOIN assignments a ON a.id = f.assignment LEFT JOIN essays ON file = f.id
        WHERE f.id = ?)sql",
                                                                       kEssays),
                                                           {file.Integer(1)}));
    about.WriteFields(json.BeginObject());
    WriteFile(file, json.Key("file"));
    json.EndObject();
  }
  NK_RETURN_IF_ERROR(
      WriteRecurringPairs(database, row.Integer(0), student, json.EndArray().Key("pairs")));
  json.EndObject();
  return absl::OkStatus();
}

absl::Status WriteHistory(Database& database, int64_t assignment, const User& reader,
                          JsonWriter& json) {
  // An essay is called by its student's name, and one of another course by none.
  return database.WriteRows(R"sql(
      WITH named AS (
        SELECT f.id, assignment, f.name, coalesce(s.name, f.name) AS shown
        FROM files f LEFT JOIN students s ON s.id = student),
      decided AS (
        SELECT d.*,
          coalesce((SELECT shown FROM named WHERE assignment = ?1 AND name = essay), essay) AS who,
          CASE WHEN source = '' THEN NULL
               WHEN label NOT LIKE 'assignment:%' THEN
                 coalesce((SELECT shown FROM named WHERE assignment = ?1 AND name = source), source)
               ELSE coalesce(
                 (SELECT shown FROM named JOIN assignments a ON a.id = assignment
                  JOIN teachers USING (course)
                  WHERE a.id = substr(label, 12) AND named.name = source AND user = ?2),
                 'An essay of another course') END AS whose
        FROM decisions d WHERE assignment = ?1),
      events (kind, date, "by", result, essay, source, passage, reason, state, note, files, turn) AS (
        SELECT 'upload', added, added_by, NULL, NULL, NULL, NULL, NULL, NULL, NULL, count(*), -1
        FROM files WHERE assignment = ?1 GROUP BY added, added_by
        UNION ALL
        SELECT 'check', created, asked_by, id, NULL, NULL, NULL, NULL, NULL, NULL, essays, 0
        FROM results WHERE assignment = ?1
        UNION ALL
        SELECT 'dismiss', made, made_by, since, who, whose, nullif(passage, ''), reason, NULL, NULL,
          NULL, 2 * id
        FROM decided
        UNION ALL
        SELECT 'undo', undone, undone_by, until, who, whose, nullif(passage, ''), reason, NULL,
          NULL, NULL, 2 * id + 1
        FROM decided WHERE undone IS NOT NULL
        UNION ALL
        SELECT 'mark', made, made_by, since, shown, NULL, NULL, NULL, state, note, NULL, max(m.id)
        FROM marks m JOIN named ON named.id = file WHERE assignment = ?1
        GROUP BY made, made_by, since, shown, state, note)
      SELECT kind, date, "by", result, essay, source, passage, reason, state, note, files
      FROM events ORDER BY date DESC, result DESC, turn DESC)sql",
                            {assignment, reader.id}, json);
}

}  // namespace nearkin::server
