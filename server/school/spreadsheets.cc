// What a teacher hands on as CSV. No cell can run as a formula.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "indexer/input/records/table_cell.h"
#include "server/school/presentation.h"

namespace nearkin::server {
namespace {

// Without the byte-order mark, Excel reads the file in the local code page.
std::string Heading(std::string_view columns) { return fmt::format("\uFEFF{}\r\n", columns); }

std::string Line(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = SpreadsheetCell(cell);
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

// One student's essays. The status is that of the one that was read least, so that no score passes
// for the whole story.
std::string StudentLine(const Presentation& shown, std::span<const size_t> places, bool numbered) {
  const CheckResult& check = shown.result.check;
  std::optional<double> score, leads;
  ReadStatus status = ReadStatus::kChecked;
  std::vector<std::string_view> files;
  size_t reviewed = 0;
  bool follow_up = false;
  for (const size_t place : places) {
    const Submission& essay = check.submissions[place];
    const EssayMark& mark = shown.marks[place];
    score = std::max(score, essay.score);
    if (essay.meaning) leads = std::max(leads.value_or(0), essay.ShareOf(essay.meaning->words));
    status = std::max(status, essay.status);
    files.push_back(check.texts[place].file);
    reviewed += mark.state == "reviewed";
    follow_up |= mark.state == "follow-up";
  }
  const auto percent = [](std::optional<double> share) {
    return share ? std::to_string(std::lround(100 * *share)) : "";
  };
  const TextFacts& facts = shown.texts[places[0]];
  const std::string& number = check.submissions[places[0]].author.number;
  const char* mark = reviewed == places.size() ? "reviewed" : "";
  return Line({facts.student_name,
               facts.student_number.empty() && !numbered ? number : facts.student_number,
               percent(score), percent(leads), std::string(Name(status)),
               follow_up ? "follow up" : mark, fmt::format("{}", fmt::join(files, " | "))});
}

}  // namespace

std::string RenderGradebook(const Presentation& presentation) {
  // By name, with those that are nobody's last.
  std::map<std::tuple<bool, std::string_view, int64_t>, std::vector<size_t>> students;
  for (size_t place = 0; place < presentation.marks.size(); ++place) {
    const TextFacts& facts = presentation.texts[place];
    const bool nobodys = facts.student == 0;
    students[{nobodys, facts.student_name, nobodys ? place : facts.student}].push_back(place);
  }
  std::string csv = Heading("student,student_id,score_percent,leads_percent,status,mark,files");
  // Among a roster's ids, Moodle's number for one assignment would be taken for another of them.
  const size_t with_id = std::ranges::count_if(students, [&](const auto& student) {
    return !presentation.texts[student.second[0]].student_number.empty();
  });
  const bool numbered = 2 * with_id > students.size();
  for (const auto& [student, places] : students) csv += StudentLine(presentation, places, numbered);
  return csv;
}

std::string RenderDecisions(const Presentation& presentation, std::vector<Decision> decisions) {
  std::string csv = Heading("essay,source,label,passage,reason,reviewer,date");
  for (Decision& one : decisions) {
    if (!one.source.empty()) {
      const auto source = std::ranges::find_if(presentation.texts, [&](const TextFacts& text) {
        return text.stored_id == one.source && text.stored_label == one.label;
      });
      if (source == presentation.texts.end()) continue;  // It is no longer matched.
      const CheckedText& text =
          presentation.result.check.texts[source - presentation.texts.begin()];
      one.source = text.id;
      one.label = text.label;
    }
    csv +=
        Line({one.essay, one.source, one.label, one.passage, one.reason, one.reviewer, one.date});
  }
  return csv;
}

}  // namespace nearkin::server
