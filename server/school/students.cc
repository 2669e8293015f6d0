#include "server/school/students.h"

#include <algorithm>
#include <set>

#include "query/essays/authors/person_name.h"
#include "server/school/results.h"

namespace nearkin::server {
namespace {

struct Student {
  int64_t id;
  Author author;
};

absl::StatusOr<std::vector<Student>> LoadStudents(Database& database, int64_t course) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database.Query("SELECT id, author FROM students WHERE course = ?", {course}));
  std::vector<Student> students;
  for (const Row& row : rows) students.push_back({row.Integer(0), DecodeAuthor(row.Text(1))});
  return students;
}

absl::StatusOr<int64_t> AddStudent(Database& database, int64_t course, const Author& author) {
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database.QueryOne(
          "INSERT INTO students (course, name, number, author) VALUES (?, ?, '', ?) RETURNING id",
          {course, author.name, EncodeAuthor(author)}));
  return row.Integer(0);
}

// A member of a group bears the ids and names of all, and next time the groups are others.
Author WithoutGroup(Author author) {
  if (author.basis != AuthorBasis::kGroup) return author;
  const std::string folded = FoldName(author.name);
  const auto is_anothers = [&](const std::string& id) {
    return id.find(fmt::format(":{}:", folded)) == id.npos &&
           id.find(fmt::format(":{}:", author.name)) == id.npos;
  };
  std::erase_if(author.ids, is_anothers);
  std::erase_if(author.lasting_ids, is_anothers);
  author.names = {folded};
  return author;
}

// Null unless exactly one fits, by an id or else by name.
Student* FindStudent(const Author& author, std::vector<Student>& students) {
  std::vector<Student*> by_id, by_name;
  for (Student& student : students) {
    if (ShareAnId(author, student.author)) {
      by_id.push_back(&student);
    } else if (author.doubt.empty() && IsOwnWork(author, student.author)) {
      by_name.push_back(&student);
    }
  }
  if (!by_id.empty()) return by_id.front();
  return by_name.size() == 1 ? by_name.front() : nullptr;
}

}  // namespace

absl::Status GiveToStudents(Database& database, const StoredResult& stored) {
  NK_ASSIGN_OR_RETURN(
      const Row assignment,
      database.QueryOne("SELECT course FROM assignments WHERE id = ?", {stored.assignment}));
  const int64_t course = assignment.Integer(0);
  NK_ASSIGN_OR_RETURN(std::vector<Student> students, LoadStudents(database, course));
  for (size_t i = 0; i < stored.check.submissions.size(); ++i) {
    const Author author = WithoutGroup(stored.check.submissions[i].author);
    if (author.basis == AuthorBasis::kTeacher) continue;
    Database::Argument id = nullptr;
    if (!author.name.empty()) {
      Student* student = FindStudent(author, students);
      if (student == nullptr) {
        NK_ASSIGN_OR_RETURN(const int64_t added, AddStudent(database, course, author));
        student = &students.emplace_back(Student{added, author});
      }
      Absorb(student->author, author);
      if (IsSpelledOut(author.name, student->author.name)) {
        NK_RETURN_IF_ERROR(database.Run("UPDATE students SET name = ? WHERE id = ? AND name = ?",
                                        {author.name, student->id, student->author.name}));
        student->author.name = author.name;
      }
      id = student->id;
      // Moodle's numbers last for one assignment.
      NK_RETURN_IF_ERROR(database.Run(
          "UPDATE students SET author = ?, number = iif(number = '', ?, number) WHERE id = ?",
          {EncodeAuthor(student->author), author.lasting_ids.empty() ? "" : author.number, id}));
    }
    NK_RETURN_IF_ERROR(
        database.Run("UPDATE files SET student = ? WHERE id = ?", {id, stored.files[i]}));
  }
  return DropStudentsWithoutFiles(database, course);
}

absl::StatusOr<int64_t> NameStudent(Database& database, int64_t course, std::string_view name,
                                    std::string_view number) {
  const std::string folded = FoldName(name);
  NK_ASSIGN_OR_RETURN(std::vector<Row> rows,
                      database.Query("SELECT id, name FROM students WHERE course = ?1 "
                                     "AND (?2 = '' OR number = ?2)",
                                     {course, number}));
  std::erase_if(rows, [&](const Row& row) { return FoldName(row.Text(1)) != folded; });
  if (rows.size() == 1) return rows[0].Integer(0);
  Author author = {.name = std::string(name)};
  if (!IsLabel(name) && !folded.empty()) author.names = {folded};
  NK_ASSIGN_OR_RETURN(const int64_t id, AddStudent(database, course, author));
  NK_RETURN_IF_ERROR(database.Run("UPDATE students SET number = ? WHERE id = ?", {number, id}));
  return id;
}

absl::Status JoinStudents(Database& database, int64_t dropped, int64_t kept) {
  NK_RETURN_IF_ERROR(
      database.Run("UPDATE assignments SET revision = revision + 1 WHERE id IN "
                   "(SELECT assignment FROM files WHERE student = ?)",
                   {dropped}));
  NK_RETURN_IF_ERROR(database.Run("UPDATE files SET student = ?, corrected = 1 WHERE student = ?",
                                  {kept, dropped}));
  NK_ASSIGN_OR_RETURN(
      const Row old,
      database.QueryOne("DELETE FROM students WHERE id = ? RETURNING author, number", {dropped}));
  NK_ASSIGN_OR_RETURN(const Row row,
                      database.QueryOne("SELECT author FROM students WHERE id = ?", {kept}));
  Author author = DecodeAuthor(row.Text(0));
  Absorb(author, DecodeAuthor(old.Text(0)));
  std::erase_if(author.namesakes, [&](auto& id) { return std::ranges::count(author.ids, id) > 0; });
  return database.Run(
      "UPDATE students SET author = ?, number = iif(number = '', ?, number) WHERE id = ?",
      {EncodeAuthor(author), old.Text(1), kept});
}

absl::Status DropStudentsWithoutFiles(Database& database, int64_t course) {
  return database.Run(
      "DELETE FROM students WHERE course = ? AND NOT EXISTS "
      "(SELECT * FROM files WHERE student = students.id)",
      {course});
}

std::string CorrectedAuthor(int64_t student, std::string name, std::string_view known) {
  Author author = DecodeAuthor(known);
  author.name = std::move(name);
  author.ids.push_back(fmt::format("student::{}", student));
  return EncodeAuthor(author);
}

}  // namespace nearkin::server
