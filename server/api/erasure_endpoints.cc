// Erasing students, files, assignments and courses.
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "query/essays/authors/person_name.h"
#include "server/api/school_calls.h"

namespace nearkin::server {
namespace {

constexpr size_t kMostListed = 50;
constexpr size_t kMostNamedInSentence = 5;
constexpr size_t kMostFound = 200;

struct DryRun {
  void Declare(Fields& fields) {
    fields.Add("dry_run", &dry_run, "Say what would go, and erase nothing");
  }

  bool dry_run = false;
};

std::string DescribeCopies(const std::optional<std::string>& last_backup,
                           Caretaker::Remains remains) {
  std::string text = last_backup ? fmt::format(
                                       "Backups keep what they held when they were made, until "
                                       "your administrator deletes them. "
                                       "The last one is from {}.",
                                       *last_backup)
                                 : "No backup has been made with nearkin, but any other copy of "
                                   "the server's disk keeps what it held.";
  text += " Reports and files that anyone has downloaded are not changed.";
  if (remains == Caretaker::Remains::kScraps)
    text += " Scraps in the unused parts of the server's files are overwritten tonight.";
  if (remains == Caretaker::Remains::kTexts) {
    text +=
        " The server could not yet clear it from all of its files, and keeps trying. Tell your "
        "administrator, whose log says why.";
  }
  return text;
}

// An administrator does not see into a course.
std::string DescribeWhatStays(const ErasurePlan& plan, bool for_teacher) {
  if (plan.people.empty()) return "";
  std::string text =
      "Other students' essays and joint work stay as they are, even where they name or copy this "
      "student.";
  if (const auto& files = plan.naming_files; !files.empty() && for_teacher) {
    const auto named = std::span(files).first(std::min(files.size(), kMostNamedInSentence));
    text += fmt::format(" Look at {}{}.", fmt::join(named, ", "),
                        named.size() < files.size()
                            ? fmt::format(" and {} more", files.size() - named.size())
                            : "");
  } else if (!files.empty()) {
    text += fmt::format(" The course's teachers should look at {} such file{}.", files.size(),
                        files.size() == 1 ? "" : "s");
  }
  if (plan.namesake)
    text += " Another student of the same name stays in the course, and so does the name.";
  if (for_teacher)
    text += " Their work in other courses stays too; an administrator can erase it everywhere.";
  return text;
}

absl::Status Erase(Call& call, Caretaker::Choice choose, bool dry_run, bool for_teacher) {
  NK_ASSIGN_OR_RETURN(const Row school,
                      call.app.data.database().QueryOne("SELECT last_backup FROM school", {}));
  NK_ASSIGN_OR_RETURN(const Caretaker::Outcome outcome, call.app.caretaker.Erase(choose, dry_run));
  const ErasurePlan& plan = outcome.plan;
  if (!dry_run) {
    call.app.log.Write(fmt::format("{} has erased students={} files={} assignments={} courses={}",
                                   call.user().name, plan.students.size(), plan.files.size(),
                                   plan.assignments.size(), plan.courses.size()));
  }
  JsonWriter json;
  json.BeginObject().Field("students", plan.students.size()).Field("files", plan.files.size());
  json.Field("results", plan.results.size()).Field("changed_results", plan.changed_results.size());
  json.Field("archived", plan.archived).Key("file_names").BeginArray();
  for (const std::string& name :
       std::span(plan.file_names).first(std::min(plan.file_names.size(), kMostListed)))
    json.Value(name);
  json.EndArray().Field("kept", DescribeWhatStays(plan, for_teacher));
  json.Field("backups", DescribeCopies(school.Maybe(0), outcome.remains));
  return call.Reply(json.EndObject().text());
}

template <Thing kThing, Ids ErasureRequest::*kList>
absl::Status EraseOwn(Call& call, DryRun& options) {
  const auto choose = [&](Database& database) -> absl::StatusOr<ErasureRequest> {
    NK_ASSIGN_OR_RETURN(const Owned owned, FindOwn(database, call.user(), kThing, call.subject()));
    ErasureRequest request;
    request.*kList = {owned.id};
    return request;
  };
  return Erase(call, choose, options.dry_run, /*for_teacher=*/true);
}

absl::Status EraseStudents(Call& call, DryRun& options) {
  NK_ASSIGN_OR_RETURN(const std::vector<JsonPart> parts, SplitJson(call.member("students")));
  ErasureRequest request = {.whole_school = true};
  for (const auto& [name, value] : parts) {
    int64_t id = 0;
    if (const auto [end, error] = std::from_chars(value.begin(), value.end(), id);
        end != value.end() || error != std::errc())
      return BadRequest("`students` must be the ids that a search gives.");
    request.students.insert(id);
  }
  if (request.students.empty()) return BadRequest("choose the `students` to erase.");
  const auto choose = [&](Database& database) -> absl::StatusOr<ErasureRequest> {
    NK_ASSIGN_OR_RETURN(
        const Ids found,
        QueryIds(database, "SELECT id FROM students WHERE id IN (SELECT value FROM json_each(?))",
                 {AsJsonArray(request.students)}));
    if (found != request.students)
      return Missing("one of these students is no longer there. Search again.");
    return request;
  };
  return Erase(call, choose, options.dry_run, /*for_teacher=*/false);
}

struct Search {
  void Declare(Fields& fields) {
    DeclareName(fields, "query", &query, "Part of a student's name, or their id").Required();
  }

  std::string query;
};

// Each word may stand anywhere, since Canvas calls Ann Lee "leeann".
bool Fits(const std::vector<std::string>& words, const Row& student) {
  const std::string known = fmt::format("{}", fmt::join(NameWords(student.Text(1)), ""));
  const auto in_name = [&](const std::string& word) { return known.find(word) != known.npos; };
  if (std::ranges::all_of(words, in_name)) return true;
  const std::string code = fmt::format("{}", fmt::join(words, ""));
  const auto is_code = [&](const std::string& id) {
    return fmt::format("{}", fmt::join(NameWords(id.substr(id.rfind(':') + 1)), "")) == code;
  };
  const Author author = DecodeAuthor(student.Text(3));
  return is_code(student.Text(2)) || std::ranges::any_of(author.ids, is_code) ||
         std::ranges::count(author.names, fmt::format("{}", fmt::join(words, " "))) > 0;
}

absl::Status FindStudents(Call& call, Search& search) {
  const std::vector<std::string> words = NameWords(search.query);
  if (words.empty()) return BadRequest("type part of a student's name, or their id.");
  Database& database = call.app.data.database();
  NK_ASSIGN_OR_RETURN(const std::vector<Row> students,
                      database.Query("SELECT id, name, number, author FROM students"));
  Ids found;
  for (const Row& student : students) {
    if (Fits(words, student)) found.insert(student.Integer(0));
  }
  if (found.size() > kMostFound)
    return BadRequest("that fits {} students. Type more of the name.", found.size());
  JsonWriter json;
  NK_RETURN_IF_ERROR(database.WriteRows(R"sql(
      SELECT s.id, s.name, number AS student_id, c.name AS course,
        (SELECT json_group_array(json_object('name', u.name, 'display_name', coalesce(display_name, u.name)))
         FROM teachers t JOIN users u ON u.id = user WHERE t.course = c.id) AS "teachers:json",
        (SELECT count(*) FROM files WHERE student = s.id) AS files
      FROM students s JOIN courses c ON c.id = course
      WHERE s.id IN (SELECT value FROM json_each(?)) ORDER BY s.name, c.id)sql",
                                        {AsJsonArray(found)}, json.BeginObject().Key("students")));
  return call.Reply(json.EndObject().text());
}

}  // namespace

std::vector<Endpoint> ErasureEndpoints() {
  std::vector<Endpoint> endpoints = {
      Changing("DELETE", "/v1/students/{student}", "erase_student",
               "Erase a student from the course, and from every result that matches their work",
               Handler(EraseOwn<Thing::kStudent, &ErasureRequest::students>), "Erasure"),
      Changing("DELETE", "/v1/files/{file}", "erase_file",
               "Erase a file, and its matches in every result",
               Handler(EraseOwn<Thing::kFile, &ErasureRequest::files>), "Erasure"),
      Changing("DELETE", "/v1/assignments/{assignment}", "erase_assignment",
               "Erase an assignment, and its matches in every other result",
               Handler(EraseOwn<Thing::kAssignment, &ErasureRequest::assignments>), "Erasure"),
      Changing("DELETE", "/v1/courses/{course}", "erase_course",
               "Erase a course, and its matches in every other result",
               Handler(EraseOwn<Thing::kCourse, &ErasureRequest::courses>), "Erasure"),
      {.method = "POST",
       .path = "/v1/erasures/search",
       .name = "find_students",
       .summary = "Find a student in all of the school's courses",
       .access = Access::kAdministrator,
       .action = Handler(FindStudents),
       .logged = true,
       .body = Endpoint::Body::kJson,
       .result = "FoundStudents"},
      {.method = "POST",
       .path = "/v1/erasures",
       .name = "erase_students",
       .summary = "Erase students from any of the school's courses",
       .access = Access::kAdministrator,
       .action = Handler(EraseStudents),
       .body = Endpoint::Body::kJson,
       .members = {{"students", "Ids"}},
       .result = "Erasure"}};
  for (Endpoint& endpoint : endpoints) endpoint.lane = Lane::kBulk;
  return endpoints;
}

}  // namespace nearkin::server
