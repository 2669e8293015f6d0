#include "server/school/results.h"

#include <algorithm>
#include <map>

#include "query/essays/check/author_findings.h"
#include "query/essays/review/review.h"
#include "query/essays/stored/check_codec.h"
#include "server/data/data_folder.h"
#include "server/school/archive.h"
#include "server/school/students.h"
#include "server/tasks/school_tasks.h"

namespace nearkin::server {
namespace {

// Less than this may be stock wording, or a prompt that the teacher did not give.
constexpr double kLeastLinkEvidence = 8;

// The assignment's current files, by role and name.
class FileNames {
 public:
  explicit FileNames(const std::vector<Row>& rows) {
    for (const Row& row : rows) ids_[{row.Text(1), row.Text(2)}] = row.Integer(0);
  }

  // A text may lie inside a file: "sources.zip/page.html", or "pages.jsonl:4". 0 if none fits.
  int64_t Of(const CheckedText& text) const {
    const std::string_view role = text.origin == Origin::kSubmission ? role::kEssays
                                  : text.origin == Origin::kReading  ? role::kReadings
                                                                     : role::kSources;
    for (std::string name = text.id; !name.empty();) {
      if (const auto found = ids_.find({std::string(role), name}); found != ids_.end())
        return found->second;
      const size_t cut = name.find_last_of("/:");
      name.resize(cut == std::string::npos ? 0 : cut);
    }
    return 0;
  }

 private:
  std::map<std::pair<std::string, std::string>, int64_t> ids_;
};

// Finds the file of each text, and gives the archived ones their names.
absl::Status FindFiles(Database& database, StoredResult& stored) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database.Query("SELECT id, role, name FROM files WHERE assignment = ? AND state = 'current'",
                     {stored.assignment}));
  const FileNames names(rows);
  for (CheckedText& text : stored.check.texts) {
    int64_t& file = stored.files.emplace_back(text.origin == Origin::kIndex ? 0 : names.Of(text));
    if (!Archive::AssignmentOf(text.label)) continue;
    NK_ASSIGN_OR_RETURN(const Row archived,
                        database.QueryOne("SELECT id, name, sha256 FROM files WHERE id = ?",
                                          {text.id}, absl::AbortedError("the archive changed.")));
    file = archived.Integer(0);
    text.id = archived.Text(1);
    text.sha256 = archived.Text(2);
    NameFile(text);
  }
  return absl::OkStatus();
}

// A check that is run again meets the essays that were copied from its own. Each such source is
// dismissed once, so the match is shown, and a teacher who knows it for the older can undo that.
absl::Status DismissLaterWork(Database& database, const StoredResult& stored) {
  const CheckResult& check = stored.check;
  for (size_t place = 0; place < check.submissions.size(); ++place) {
    for (const SourceMatch& match : check.submissions[place].sources) {
      const CheckedText& source = check.texts[match.text];
      const std::optional<int64_t> other = Archive::AssignmentOf(source.label);
      if (!other || match.counted_words + match.meaning_words == 0) continue;
      NK_RETURN_IF_ERROR(database.Run(
          "INSERT INTO decisions "
          "(assignment, essay, source, label, passage, reason, since, made, made_by) "
          "SELECT ?1, ?2, ?3, ?4, '', 'It was uploaded after this essay.', ?5, ?6, 'nearkin' "
          "WHERE ?7 < (SELECT min(id) FROM files WHERE assignment = ?8 AND name = ?3) "
          "AND NOT EXISTS (SELECT * FROM decisions WHERE assignment = ?1 AND essay = ?2 "
          "AND source = ?3 AND label = ?4 AND passage = '')",
          {stored.assignment, check.texts[place].id, source.id, source.label, stored.id,
           Timestamp(), stored.files[place], *other}));
    }
  }
  return absl::OkStatus();
}

// Whoever marked an essay as reviewed did not see what it has gained since. Call it before SumUp().
absl::Status UnmarkNewMatches(Database& database, const StoredResult& reviewed) {
  for (size_t place = 0; place < reviewed.check.submissions.size(); ++place) {
    const Submission& essay = reviewed.check.submissions[place];
    const int64_t words = essay.words.counted + (essay.meaning ? essay.meaning->words : 0);
    if (words == 0) continue;
    NK_RETURN_IF_ERROR(database.Run(
        "INSERT INTO marks (file, state, note, since, made, made_by) "
        "SELECT file, NULL, note, ?2, ?3, 'nearkin' FROM marks JOIN findings USING (file) "
        "WHERE id = (SELECT max(id) FROM marks WHERE file = ?1) AND state = 'reviewed' "
        "AND counted_words + lead_words < ?4",
        {reviewed.files[place], reviewed.id, Timestamp(), words}));
  }
  return absl::OkStatus();
}

absl::Status Review(Database& database, StoredResult& stored) {
  NK_ASSIGN_OR_RETURN(const std::vector<Decision> decisions, LoadDecisions(database, stored));
  if (decisions.empty()) return absl::OkStatus();
  // One whose essay or source has left the assignment does nothing, and waits for its return.
  Observer nobody;
  const size_t notes = stored.check.notes.size();
  ApplyReview(decisions, nobody, stored.check);
  stored.check.notes.resize(notes);
  return absl::OkStatus();
}

}  // namespace

absl::Status StoreResult(Database& database, int64_t assignment, CheckResult check) {
  StoredResult stored = {.assignment = assignment, .check = std::move(check)};
  NK_RETURN_IF_ERROR(FindFiles(database, stored));
  NK_RETURN_IF_ERROR(GiveToStudents(database, stored));
  NK_ASSIGN_OR_RETURN(
      const Row added,
      database.QueryOne(
          "INSERT INTO results (assignment, revision, created, asked_by, essays, bytes) "
          "SELECT id, revision, ?, asked_by, ?, ? FROM assignments WHERE id = ? "
          "RETURNING id",
          {Timestamp(), std::ssize(stored.check.submissions), Blob{EncodeCheck(stored.check)},
           assignment}));
  stored.id = added.Integer(0);
  for (int64_t place = 0; place < std::ssize(stored.files); ++place) {
    if (stored.files[place] == 0) continue;
    NK_RETURN_IF_ERROR(database.Run("INSERT INTO result_texts VALUES (?, ?, ?)",
                                    {stored.id, place, stored.files[place]}));
  }
  NK_RETURN_IF_ERROR(DismissLaterWork(database, stored));
  NK_RETURN_IF_ERROR(Review(database, stored));
  NK_RETURN_IF_ERROR(UnmarkNewMatches(database, stored));
  NK_RETURN_IF_ERROR(SumUp(database, stored));
  // The engine gives a row to every essay, and none to a course system's own files.
  return database.Run(
      "UPDATE files SET paperwork = id NOT IN (SELECT file FROM findings WHERE result = ?) "
      "WHERE assignment = ? AND role = 'essays' AND state = 'current'",
      {stored.id, assignment});
}

absl::StatusOr<StoredResult> LoadResult(Database& database, int64_t id) {
  NK_ASSIGN_OR_RETURN(const Row row,
                      database.QueryOne("SELECT assignment, bytes FROM results WHERE id = ?", {id},
                                        Missing("this result has been erased.")));
  StoredResult stored = {.id = id, .assignment = row.Integer(0)};
  NK_ASSIGN_OR_RETURN(stored.check, DecodeCheck(row.Text(1)));
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> files,
      database.Query("SELECT place, file FROM result_texts WHERE result = ?", {id}));
  stored.files.resize(stored.check.texts.size());
  for (const Row& file : files) stored.files.at(file.Integer(0)) = file.Integer(1);
  return stored;
}

absl::StatusOr<std::vector<Decision>> LoadDecisions(Database& database,
                                                    const StoredResult& stored) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database.Query("SELECT essay, source, label, passage, reason, made_by, made, id "
                     "FROM decisions WHERE assignment = ?1 AND since <= ?2 "
                     "AND (until IS NULL OR until > ?2) ORDER BY id",
                     {stored.assignment, stored.id}));
  std::vector<Decision> decisions;
  for (const Row& row : rows) {
    decisions.push_back({.essay = row.Text(0),
                         .source = row.Text(1),
                         .label = row.Text(2),
                         .passage = row.Text(3),
                         .reason = row.Text(4),
                         .reviewer = row.Text(5),
                         .date = row.Text(6),
                         .id = row.Integer(7)});
  }
  return decisions;
}

absl::StatusOr<StoredResult> LoadReviewed(Database& database, int64_t id) {
  NK_ASSIGN_OR_RETURN(StoredResult stored, LoadResult(database, id));
  NK_RETURN_IF_ERROR(Review(database, stored));
  return stored;
}

absl::Status SumUp(Database& database, const StoredResult& reviewed) {
  NK_RETURN_IF_ERROR(database.Run(
      "DELETE FROM findings WHERE result IN (SELECT id FROM results WHERE assignment = ?)",
      {reviewed.assignment}));
  const CheckResult& check = reviewed.check;
  for (int64_t place = 0; place < std::ssize(check.submissions); ++place) {
    const Submission& essay = check.submissions[place];
    const int64_t file = reviewed.files[place];
    if (file == 0) continue;
    NK_RETURN_IF_ERROR(database.Run(
        "INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {file, reviewed.id, place, Name(essay.status), essay.words.counted, essay.words.scored(),
         essay.meaning ? essay.meaning->words : 0, std::ssize(essay.flags)}));
    // Only the strongest, so that a ring of hundreds is not squared.
    constexpr size_t kMostLinks = 30;
    for (const SourceMatch& match :
         std::span(essay.sources).first(std::min(essay.sources.size(), kMostLinks))) {
      const int64_t other = reviewed.files[match.text];
      const double by_words = match.evidence - match.meaning_evidence();
      if (other == 0 || match.counted_words == 0 || by_words < kLeastLinkEvidence) continue;
      NK_RETURN_IF_ERROR(database.Run("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)",
                                      {file, other, match.text, match.counted_words}));
    }
  }
  return absl::OkStatus();
}

}  // namespace nearkin::server
