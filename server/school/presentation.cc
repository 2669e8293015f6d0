#include "server/school/presentation.h"

#include <absl/strings/str_replace.h>

#include <map>

#include "query/essays/authors/person_name.h"
#include "query/essays/stored/concealing.h"
#include "server/school/archive.h"

namespace nearkin::server {
namespace {

class Presenter {
 public:
  Presenter(Database& database, const User& reader, Presentation& shown)
      : database_(database), reader_(reader), shown_(shown), check_(shown.result.check) {}

  absl::Status Run() {
    for (const CheckedText& text : check_.texts) shown_.texts.push_back({text.id, text.label});
    NK_RETURN_IF_ERROR(ReadFiles());
    NK_RETURN_IF_ERROR(ReadMarks());
    for (uint32_t place = 0; place < check_.texts.size(); ++place) {
      if (check_.texts[place].origin == Origin::kIndex) NK_RETURN_IF_ERROR(NameArchived(place));
    }
    // A note may quote a label.
    for (std::string& note : check_.notes) note = absl::StrReplaceAll(note, quoted_labels_);
    return absl::OkStatus();
  }

 private:
  absl::Status ReadFiles() {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database_.Query("SELECT place, file, added, student, s.name, number FROM result_texts "
                        "JOIN files f ON f.id = file LEFT JOIN students s ON s.id = student "
                        "WHERE result = ?",
                        {shown_.result.id}));
    for (const Row& row : rows) {
      TextFacts& facts = shown_.texts.at(row.Integer(0));
      facts.file = row.Integer(1);
      facts.added = row.Text(2);
      facts.student = row.Integer(3);
      facts.student_name = row.Text(4);
      facts.student_number = row.Text(5);
      std::string& author = check_.texts[row.Integer(0)].author;
      if (IsSpelledOut(facts.student_name, author)) author = facts.student_name;
    }
    return absl::OkStatus();
  }

  absl::Status ReadMarks() {
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> rows,
        database_.Query("SELECT place, state, note, made_by, made FROM result_texts JOIN marks "
                        "USING (file) WHERE result = ?1 AND since <= ?1 AND place < ?2 ORDER BY id",
                        {shown_.result.id, std::ssize(check_.submissions)}));
    shown_.marks.resize(check_.submissions.size());
    for (const Row& row : rows) {
      shown_.marks[row.Integer(0)] = {row.Text(1), row.Text(2), row.Text(3), row.Text(4)};
    }
    return absl::OkStatus();
  }

  absl::Status NameLibrary(CheckedText& text) {
    NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                        database_.Query("SELECT name FROM libraries WHERE id = ?",
                                        {Archive::LibraryOf(text.label).value_or(0)}));
    const std::string name = rows.empty() ? "A library that has been removed" : rows[0].Text(0);
    quoted_labels_[fmt::format("with the label \"{}\"", text.label)] = fmt::format("in “{}”", name);
    text.label = name;
    return absl::OkStatus();
  }

  absl::Status NameArchived(uint32_t place) {
    CheckedText& text = check_.texts[place];
    TextFacts& facts = shown_.texts[place];
    const std::optional<int64_t> assignment = Archive::AssignmentOf(text.label);
    if (!assignment) return NameLibrary(text);
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> teachers,
        database_.Query("SELECT u.id, coalesce(display_name, u.name), c.name || ' · ' || a.name "
                        "FROM assignments a JOIN courses c ON c.id = a.course "
                        "JOIN teachers t ON t.course = c.id JOIN users u ON u.id = user "
                        "WHERE a.id = ? ORDER BY 2",
                        {*assignment}));
    const auto is_reader = [&](const Row& row) { return row.Integer(0) == reader_.id; };
    if (std::ranges::any_of(teachers, is_reader)) {
      text.label = teachers[0].Text(2);
    } else {
      KeepOnlyShared(place, check_);
      text.file = text.id = fmt::format("Essay {} of another course", ++concealed_);
      text.label = "Another course";
      facts = {
          .stored_id = facts.stored_id, .stored_label = facts.stored_label, .added = facts.added};
      facts.ask.emplace();
      for (const Row& teacher : teachers) facts.ask->push_back(teacher.Text(1));
    }
    quoted_labels_[fmt::format("with the label \"{}\"", facts.stored_label)] =
        fmt::format("in “{}”", text.label);
    return absl::OkStatus();
  }

  Database& database_;
  const User& reader_;
  Presentation& shown_;
  CheckResult& check_;
  int concealed_ = 0;
  std::map<std::string, std::string> quoted_labels_;
};

}  // namespace

absl::StatusOr<Presentation> Present(Database& database, StoredResult reviewed,
                                     const User& reader) {
  Presentation shown = {.result = std::move(reviewed)};
  NK_RETURN_IF_ERROR(Presenter(database, reader, shown).Run());
  return shown;
}

}  // namespace nearkin::server
