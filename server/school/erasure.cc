#include "server/school/erasure.h"

#include <algorithm>

#include "query/essays/authors/person_name.h"
#include "query/essays/check/submissions.h"
#include "query/essays/erasure/erasing.h"
#include "query/essays/review/folded_text.h"
#include "query/essays/stored/check_codec.h"
#include "server/school/results.h"
#include "server/school/students.h"

namespace nearkin::server {
namespace {

// Erases from one assignment that stays: from its results, and from what its teachers wrote.
class AssignmentEraser {
 public:
  AssignmentEraser(const ErasurePlan& plan, int64_t assignment, ErasedNames names,
                   Database& database)
      : plan_(plan), assignment_(assignment), names_(std::move(names)), database_(database) {}

  // Gives whether a result has changed.
  absl::StatusOr<bool> Run() {
    NK_RETURN_IF_ERROR(LearnFileNames());
    NK_ASSIGN_OR_RETURN(
        decisions_,
        database_.Query(
            "SELECT id, essay, source, label, passage FROM decisions WHERE assignment = ?",
            {assignment_}));
    NK_ASSIGN_OR_RETURN(
        const Ids results,
        QueryIds(database_, "SELECT id FROM results WHERE assignment = ?", {assignment_}));
    for (const int64_t result : results) NK_RETURN_IF_ERROR(Rewrite(result));
    NK_RETURN_IF_ERROR(DropDecisions(results));
    NK_RETURN_IF_ERROR(RedactColumn("decisions", "reason", "assignment = ?"));
    NK_RETURN_IF_ERROR(
        RedactColumn("marks", "note", "file IN (SELECT id FROM files WHERE assignment = ?)"));
    NK_RETURN_IF_ERROR(RedactColumn("assignments", "error", "id = ?"));
    return changed_;
  }

 private:
  using TextName = std::pair<std::string, std::string>;  // An id and a label.

  // A replaced file may have the name of one that stays.
  absl::Status LearnFileNames() {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> files,
        database_.Query("SELECT id, name FROM files WHERE assignment = ?", {assignment_}));
    std::map<std::string, bool, std::greater<>> stays;  // A name before those that it begins with.
    for (const Row& file : files) stays[file.Text(1)] |= !plan_.files.contains(file.Integer(0));
    for (const auto& [name, kept] : stays) {
      if (!kept) names_.AddFileName(name);
    }
    return absl::OkStatus();
  }

  absl::Status Rewrite(int64_t id) {
    NK_ASSIGN_OR_RETURN(StoredResult stored, LoadResult(database_, id));
    CheckResult& check = stored.check;
    std::vector<bool> erased(check.texts.size());
    for (size_t i = 0; i < erased.size(); ++i) {
      const CheckedText& text = check.texts[i];
      // An earlier download of the class, given as sources, has their essay within it.
      const bool given = text.origin == Origin::kSupplied || text.origin == Origin::kReading;
      erased[i] =
          plan_.files.contains(stored.files[i]) || (given && names_.OnlyTheyAreNamedIn(text.id));
      (erased[i] ? erased_texts_ : kept_texts_).emplace(text.id, text.label);
      if (erased[i]) quoting_.merge(FindQuoting(text.text, check.text_options));
    }
    if (plan_.results.contains(id)) {
      changed_ = true;
      return database_.Run("DELETE FROM results WHERE id = ?", {id});
    }
    const std::vector<uint32_t> old_places = EraseTexts(erased, DayOf(Timestamp()), check);
    EraseNames(names_, check);
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> updated,
        database_.Query(
            "UPDATE results SET bytes = ?1, essays = ?2 WHERE id = ?3 AND bytes != ?1 RETURNING id",
            {Blob{EncodeCheck(check)}, std::ssize(check.submissions), id}));
    changed_ |= !updated.empty();
    if (old_places.size() == erased.size()) return absl::OkStatus();
    NK_RETURN_IF_ERROR(database_.Run("DELETE FROM result_texts WHERE result = ?", {id}));
    for (int64_t place = 0; place < std::ssize(old_places); ++place) {
      const int64_t file = stored.files[old_places[place]];
      if (file != 0)
        NK_RETURN_IF_ERROR(
            database_.Run("INSERT INTO result_texts VALUES (?, ?, ?)", {id, place, file}));
    }
    return absl::OkStatus();
  }

  // The decisions whose passage stands in the text.
  Ids FindQuoting(std::string_view text, const TextOptions& options) const {
    Ids found;
    std::optional<FoldedText> folded;
    for (const Row& decision : decisions_) {
      if (decision.Text(4).empty()) continue;
      if (!folded) folded.emplace(text, options);
      if (!folded->Find(FoldedText(decision.Text(4), options), {0, folded->size()}).empty())
        found.insert(decision.Integer(0));
    }
    return found;
  }

  // One on an essay that stays quotes that essay, and is kept though the erased one had the words
  // too.
  absl::Status DropDecisions(const Ids& results) {
    for (const int64_t id : results) {
      if (quoting_.empty() || plan_.results.contains(id)) continue;
      NK_ASSIGN_OR_RETURN(const StoredResult stored, LoadResult(database_, id));
      for (size_t i = 0; i < stored.check.submissions.size() && !quoting_.empty(); ++i) {
        for (const int64_t kept :
             FindQuoting(stored.check.texts[i].text, stored.check.text_options))
          quoting_.erase(kept);
      }
    }
    const auto is_gone = [&](const TextName& name) {
      return erased_texts_.contains(name) && !kept_texts_.contains(name);
    };
    for (const Row& decision : decisions_) {
      if (quoting_.contains(decision.Integer(0)) || is_gone({decision.Text(1), ""}) ||
          is_gone({decision.Text(2), decision.Text(3)})) {
        NK_RETURN_IF_ERROR(
            database_.Run("DELETE FROM decisions WHERE id = ?", {decision.Integer(0)}));
      }
    }
    return absl::OkStatus();
  }

  absl::Status RedactColumn(std::string_view table, std::string_view column,
                            std::string_view where) {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database_.Query(fmt::format("SELECT id, {} FROM {} WHERE {}", column, table, where),
                        {assignment_}));
    for (const Row& row : rows) {
      const std::string redacted = names_.RedactProse(row.Text(1));
      if (redacted == row.Text(1)) continue;
      NK_RETURN_IF_ERROR(
          database_.Run(fmt::format("UPDATE {} SET {} = ? WHERE id = ?", table, column),
                        {redacted, row.Integer(0)}));
    }
    return absl::OkStatus();
  }

  const ErasurePlan& plan_;
  const int64_t assignment_;
  ErasedNames names_;
  Database& database_;

  std::vector<Row> decisions_;
  std::set<TextName> erased_texts_;
  std::set<TextName> kept_texts_;
  Ids quoting_;  // The decisions that quote an erased text.
  bool changed_ = false;
};

// Each assignment that stays and may hold something of what goes, with its course.
absl::StatusOr<std::vector<Row>> FindConcerned(const ErasurePlan& plan, Database& database) {
  return database.Query(
      R"sql(
      WITH concerned AS (
        SELECT value FROM json_each(?1) UNION
        SELECT f.id FROM files f JOIN students s ON s.id = student
        WHERE instr(s.name, ' & ') AND course IN (SELECT value FROM json_each(?2)))
      SELECT id, course FROM assignments WHERE id NOT IN (SELECT value FROM json_each(?3)) AND (
        course IN (SELECT value FROM json_each(?2))
        OR id IN (SELECT assignment FROM files WHERE id IN concerned)
        OR id IN (SELECT assignment FROM result_texts JOIN results ON id = result WHERE file IN concerned))
      )sql",
      {AsJsonArray(plan.files), AsJsonArray(plan.naming_courses), AsJsonArray(plan.assignments)});
}

// A joint essay stays as its other author's, who may have an entry already.
absl::Status EraseFromClassmates(const ErasedNames& names, int64_t course, Database& database) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database.Query("SELECT id, name, author FROM students WHERE course = ?", {course}));
  for (const Row& row : rows) {
    const std::string name = names.Without({.name = row.Text(1)}).name;
    const std::string author = EncodeAuthor(names.Without(DecodeAuthor(row.Text(2))));
    if (name == row.Text(1) && author == row.Text(2)) continue;
    NK_RETURN_IF_ERROR(database.Run("UPDATE students SET name = ?, author = ? WHERE id = ?",
                                    {name, author, row.Integer(0)}));
  }
  for (const Row& row : rows) {
    const std::string name = FoldName(names.Without({.name = row.Text(1)}).name);
    if (name == FoldName(row.Text(1))) continue;
    const auto bears_it = [&](const Row& other) { return FoldName(other.Text(1)) == name; };
    if (std::ranges::count_if(rows, bears_it) != 1) continue;
    NK_RETURN_IF_ERROR(
        JoinStudents(database, row.Integer(0), std::ranges::find_if(rows, bears_it)->Integer(0)));
  }
  return absl::OkStatus();
}

absl::Status DeleteRows(const ErasurePlan& plan, Database& database) {
  for (const int64_t assignment : plan.by_retention ? plan.assignments : Ids()) {
    NK_RETURN_IF_ERROR(
        database.Run("UPDATE courses SET expired = expired + 1, last_expired = ? "
                     "WHERE id = (SELECT course FROM assignments WHERE id = ?)",
                     {Timestamp(), assignment}));
  }
  for (const auto& [file, csv] : plan.rosters) {
    NK_RETURN_IF_ERROR(
        database.Run("UPDATE contents SET bytes = ? WHERE file = ?", {Blob{csv}, file}));
    NK_RETURN_IF_ERROR(database.Run("UPDATE files SET size = ?, sha256 = ? WHERE id = ?",
                                    {std::ssize(csv), Sha256(csv), file}));
  }
  NK_RETURN_IF_ERROR(database.Run(
      "UPDATE assignments SET revision = revision + 1 WHERE id IN (SELECT assignment FROM files "
      "WHERE state = 'current' AND id IN (SELECT value FROM json_each(?)))",
      {AsJsonArray(plan.files)}));
  for (const auto& [table, ids] : {std::pair("files", &plan.files),
                                   {"students", &plan.students},
                                   {"assignments", &plan.assignments},
                                   {"courses", &plan.courses}}) {
    NK_RETURN_IF_ERROR(database.Run(
        fmt::format("DELETE FROM {} WHERE id IN (SELECT value FROM json_each(?))", table),
        {AsJsonArray(*ids)}));
  }
  // The sample is made anew on request.
  return database.Run(
      "DELETE FROM courses WHERE sample AND id NOT IN (SELECT course FROM assignments)");
}

absl::Status SumUpAgain(int64_t assignment, Database& database) {
  NK_ASSIGN_OR_RETURN(
      const Ids results,
      QueryIds(database, "SELECT id FROM results WHERE assignment = ?", {assignment}));
  if (results.empty()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const StoredResult newest, LoadReviewed(database, *results.rbegin()));
  return SumUp(database, newest);
}

}  // namespace

absl::Status CarryOut(const ErasurePlan& plan, Database& database, Archive& archive) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> concerned, FindConcerned(plan, database));
  Ids changed;
  for (const Row& row : concerned) {
    NK_ASSIGN_OR_RETURN(ErasedNames names, plan.NamesIn(database, row.Integer(1)));
    NK_ASSIGN_OR_RETURN(const bool rewritten,
                        AssignmentEraser(plan, row.Integer(0), std::move(names), database).Run());
    if (rewritten) changed.insert(row.Integer(0));
  }
  NK_RETURN_IF_ERROR(DeleteRows(plan, database));
  for (const int64_t course : plan.naming_courses) {
    NK_ASSIGN_OR_RETURN(const ErasedNames names, plan.NamesIn(database, course));
    NK_RETURN_IF_ERROR(EraseFromClassmates(names, course, database));
  }
  for (const int64_t assignment : changed) {
    NK_RETURN_IF_ERROR(SumUpAgain(assignment, database));
    NK_RETURN_IF_ERROR(archive.MarkStale(assignment));
  }
  for (const Row& row : concerned) {  // Without essays, no check is due and none has failed.
    NK_RETURN_IF_ERROR(database.Run(
        "UPDATE assignments SET asked = NULL, error = NULL WHERE id = ?1 AND NOT EXISTS (SELECT * "
        "FROM files WHERE assignment = ?1 AND role = 'essays' AND state = 'current')",
        {row.Integer(0)}));
  }
  return database.Run("UPDATE school SET unswept = unswept + 1");
}

}  // namespace nearkin::server
