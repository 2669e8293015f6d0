#include "server/school/erasure_plan.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "query/essays/authors/authors.h"
#include "query/essays/authors/person_name.h"
#include "server/data/data_folder.h"
#include "server/tasks/roster_rows.h"
#include "server/tasks/school_tasks.h"

namespace nearkin::server {
namespace {

absl::StatusOr<std::map<int64_t, Author>> StudentsOf(Database& database, int64_t course) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database.Query("SELECT id, name, number, author FROM students WHERE course = ?", {course}));
  std::map<int64_t, Author> students;
  for (const Row& row : rows) {
    Author& author = students[row.Integer(0)] = DecodeAuthor(row.Text(3));
    // A teacher may have corrected the name that their files bear.
    if (PeopleIn(author.name).size() == 1 && author.name != row.Text(1))
      author.names.push_back(author.name);
    author.name = row.Text(1);
    author.number = row.Text(2);
  }
  return students;
}

struct HeldFile {
  int64_t id;
  int64_t assignment;
  std::string role;
  std::string name;
  int64_t student;
  bool corrected;
  bool replaced;
  Attribution by_name;  // What a course system's name for it says.
};

absl::StatusOr<std::vector<HeldFile>> FilesOf(Database& database, int64_t course) {
  NK_ASSIGN_OR_RETURN(const Ids assignments,
                      QueryIds(database, "SELECT id FROM assignments WHERE course = ?", {course}));
  std::vector<HeldFile> files;
  for (const int64_t assignment : assignments) {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database.Query("SELECT id, role, name, student, corrected, state = 'replaced' "
                       "FROM files WHERE assignment = ? AND role != 'roster'",
                       {assignment}));
    std::vector<NamedFile> named;
    for (const Row& row : rows) named.push_back({*row.Maybe(2), ""});
    NK_ASSIGN_OR_RETURN(Authorship found, FindAuthors(named));
    for (size_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      files.push_back({row.Integer(0), assignment, row.Text(1), row.Text(2), row.Integer(3),
                       row.Flag(4), row.Flag(5), std::move(found.files[i])});
    }
  }
  return files;
}

class Planner {
 public:
  Planner(Database& database, const ErasureRequest& request)
      : database_(database),
        request_(request),
        plan_{.students = request.students,
              .files = request.files,
              .courses = request.courses,
              .by_retention = request.by_retention} {}

  absl::StatusOr<ErasurePlan> Run() {
    NK_ASSIGN_OR_RETURN(
        const Ids courses,
        QueryIds(database_,
                 "SELECT course FROM students WHERE id IN (SELECT value FROM json_each(?))",
                 {AsJsonArray(request_.students)}));
    for (const int64_t course : courses) NK_RETURN_IF_ERROR(PlanStudents(course));
    if (request_.whole_school) NK_RETURN_IF_ERROR(PlanOtherRosters());
    NK_RETURN_IF_ERROR(PlanContainers());
    NK_RETURN_IF_ERROR(PlanResults());
    NK_RETURN_IF_ERROR(Describe());
    return std::move(plan_);
  }

 private:
  absl::Status PlanStudents(int64_t course) {
    NK_ASSIGN_OR_RETURN(auto students, StudentsOf(database_, course));
    NK_ASSIGN_OR_RETURN(const std::vector<HeldFile> files, FilesOf(database_, course));
    // The entry of a group's member lacks the ids that could not be told from the others'.
    for (const HeldFile& file : files) {
      if (file.student != 0 && !file.corrected)
        Absorb(students[file.student], {.ids = file.by_name.author.ids});
    }
    std::vector<Author> erased, staying;
    for (const auto& [id, author] : students)
      (plan_.students.contains(id) ? erased : staying).push_back(author);
    const ErasedNames names(erased, staying);
    for (const auto& [id, author] : students) {
      const std::vector<std::string> people = PeopleIn(author.name);
      const auto goes = [&](const std::string& person) { return names.IsName(person); };
      if (std::ranges::all_of(people, goes))
        plan_.students.insert(id);  // A joint essay of theirs alone.
    }
    plan_.people.insert(plan_.people.end(), erased.begin(), erased.end());
    plan_.naming_courses.insert(course);
    PlanFiles(files, names);
    NK_RETURN_IF_ERROR(PlanRosters(course, names, /*by_id_too=*/false));
    for (const Author& author : erased)
      NK_RETURN_IF_ERROR(FindWhatStays(course, author.name, names));
    return absl::OkStatus();
  }

  // A file has no student until a check has read it, and a receipt never has one.
  static bool IsTheirsByName(const HeldFile& file, const ErasedNames& names) {
    if (file.student != 0 || file.corrected || file.role == role::kTemplate) return false;
    const Author& author = file.by_name.author;
    if (author.ids.empty() || file.by_name.loose_fit) return names.OnlyTheyAreNamedIn(file.name);
    return names.IsOneOfThem(author);
  }

  void PlanFiles(const std::vector<HeldFile>& files, const ErasedNames& names) {
    std::set<std::pair<int64_t, std::string_view>> taken;  // Assignments, and names in them.
    Ids assignments;
    for (const HeldFile& file : files) {
      if (!plan_.students.contains(file.student) && !IsTheirsByName(file, names)) continue;
      plan_.files.insert(file.id);
      taken.emplace(file.assignment, file.name);
      assignments.insert(file.assignment);
    }
    for (const HeldFile& file : files) {
      const bool earlier =
          file.replaced && file.student == 0 && taken.contains({file.assignment, file.name});
      // Brightspace's index.html, which lists the class and is of no use to a check.
      const bool list = file.by_name.role == Attribution::Role::kPaperwork &&
                        file.by_name.author.ids.empty() && assignments.contains(file.assignment);
      if (earlier || list) plan_.files.insert(file.id);
    }
  }

  absl::Status PlanRosters(int64_t course, const ErasedNames& names, bool by_id_too) {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rosters,
        database_.Query(
            "SELECT f.id, bytes FROM files f JOIN contents ON file = f.id "
            "JOIN assignments a ON a.id = assignment WHERE course = ? AND role = 'roster'",
            {course}));
    for (const Row& roster : rosters) {
      RosterRows rows = SplitRoster(roster.Text(1));
      const std::vector<bool> theirs = names.FindRows(rows, by_id_too);
      RosterRows kept;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (!theirs[i]) kept.push_back(std::move(rows[i]));
      }
      if (kept.size() == rows.size()) continue;
      plan_.naming_courses.insert(course);
      if (kept.size() > 1) {
        plan_.rosters[roster.Integer(0)] = JoinRoster(kept);
      } else {
        plan_.files.insert(roster.Integer(0));  // A heading alone would fail every check.
      }
    }
    return absl::OkStatus();
  }

  absl::Status PlanOtherRosters() {
    NK_ASSIGN_OR_RETURN(
        const Ids others,
        QueryIds(database_,
                 "SELECT id FROM courses WHERE id NOT IN (SELECT value FROM json_each(?))",
                 {AsJsonArray(plan_.naming_courses)}));
    for (const int64_t course : others) {
      NK_ASSIGN_OR_RETURN(const ErasedNames names, plan_.NamesIn(database_, course));
      NK_RETURN_IF_ERROR(PlanRosters(course, names, /*by_id_too=*/true));
    }
    return absl::OkStatus();
  }

  // It sees into plain text and the names within a zip, but not into a DOCX or a PDF.
  absl::Status FindWhatStays(int64_t course, const std::string& name, const ErasedNames& names) {
    if (PeopleIn(name).size() > 1 || IsLabel(name)) return absl::OkStatus();
    plan_.namesake |= !names.IsName(name);
    if (!names.OnlyTheyAreNamedIn(name)) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database_.Query(
            "SELECT f.id, f.name FROM files f JOIN contents ON file = f.id "
            "JOIN assignments a ON a.id = assignment LEFT JOIN students s ON s.id = student "
            "WHERE a.course = ?1 AND role != 'roster' AND (instr(f.name, ?2) OR "
            "instr(s.name, ?2 || ' & ') OR instr(s.name, ' & ' || ?2) OR instr(bytes, CAST(?2 AS "
            "BLOB)))",
            {course, name}));
    for (const Row& row : rows) {
      if (!plan_.files.contains(row.Integer(0))) plan_.naming_files.push_back(row.Text(1));
    }
    return absl::OkStatus();
  }

  absl::Status PlanContainers() {
    const std::string courses = AsJsonArray(plan_.courses);
    NK_ASSIGN_OR_RETURN(
        plan_.assignments,
        QueryIds(database_,
                 "SELECT id FROM assignments WHERE id IN (SELECT value FROM json_each(?)) "
                 "OR course IN (SELECT value FROM json_each(?))",
                 {AsJsonArray(request_.assignments), courses}));
    NK_ASSIGN_OR_RETURN(
        Ids files,
        QueryIds(database_,
                 "SELECT id FROM files WHERE assignment IN (SELECT value FROM json_each(?))",
                 {AsJsonArray(plan_.assignments)}));
    plan_.files.merge(files);
    NK_ASSIGN_OR_RETURN(Ids students, QueryIds(database_, R"sql(
        WITH erased AS (SELECT value FROM json_each(?))
        SELECT id FROM students s WHERE id IN (SELECT student FROM files WHERE id IN erased)
          AND NOT EXISTS (SELECT * FROM files WHERE student = s.id AND id NOT IN erased))sql",
                                               {AsJsonArray(plan_.files)}));
    plan_.students.merge(students);
    return absl::OkStatus();
  }

  absl::Status PlanResults() {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database_.Query(R"sql(
        WITH lost AS (SELECT result, place FROM result_texts WHERE file IN (SELECT value FROM json_each(?1))),
          counts AS (SELECT result, sum(place < essays) AS lost_essays
                     FROM lost JOIN results ON id = result GROUP BY result)
        SELECT id, assignment, result IS NOT NULL, essays = coalesce(lost_essays, 0)
        FROM results LEFT JOIN counts ON result = id
        WHERE assignment IN (SELECT assignment FROM counts JOIN results ON id = result)
          OR assignment IN (SELECT value FROM json_each(?2))
        ORDER BY id)sql",
                        {AsJsonArray(plan_.files), AsJsonArray(plan_.assignments)}));
    // A result without essays goes, unless an earlier one would then pass for the newest.
    Ids with_results;
    for (const Row& row : rows) {
      const int64_t assignment = row.Integer(1);
      if (plan_.assignments.contains(assignment) ||
          (row.Flag(3) && !with_results.contains(assignment))) {
        plan_.results.insert(row.Integer(0));
        continue;
      }
      with_results.insert(assignment);
      if (row.Flag(2)) plan_.changed_results.insert(row.Integer(0));
    }
    return absl::OkStatus();
  }

  absl::Status Describe() {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> files,
        database_.Query("SELECT f.name, archive AND status != 'unread' FROM files f "
                        "JOIN assignments a ON a.id = assignment LEFT JOIN findings ON file = f.id "
                        "WHERE f.id IN (SELECT value FROM json_each(?)) ORDER BY f.id",
                        {AsJsonArray(plan_.files)}));
    for (const Row& file : files) {
      plan_.file_names.push_back(file.Text(0));
      plan_.archived += file.Flag(1);
    }
    return absl::OkStatus();
  }

  Database& database_;
  const ErasureRequest& request_;
  ErasurePlan plan_;
};

}  // namespace

std::string AsJsonArray(const Ids& ids) { return fmt::format("[{}]", fmt::join(ids, ",")); }

absl::StatusOr<Ids> QueryIds(Database& database, const std::string& sql,
                             Database::Arguments arguments) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, database.Query(sql, arguments));
  Ids ids;
  for (const Row& row : rows) ids.insert(row.Integer(0));
  return ids;
}

absl::StatusOr<ErasedNames> ErasurePlan::NamesIn(Database& database, int64_t course) const {
  if (people.empty()) return ErasedNames();
  NK_ASSIGN_OR_RETURN(const auto all, StudentsOf(database, course));
  std::vector<Author> staying;
  for (const auto& [id, author] : all) {
    if (!students.contains(id)) staying.push_back(author);
  }
  return ErasedNames(people, staying);
}

absl::StatusOr<ErasurePlan> PlanErasure(Database& database, const ErasureRequest& request) {
  return Planner(database, request).Run();
}

absl::StatusOr<Ids> FindExpired(Database& database, int64_t days) {
  return QueryIds(database,
                  "SELECT assignment FROM files GROUP BY assignment HAVING max(added) < ?",
                  {Timestamp(-std::chrono::days(days))});
}

}  // namespace nearkin::server
