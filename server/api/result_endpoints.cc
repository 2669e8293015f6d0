// An assignment's results: reading them, deciding on them, and handing them on.
#include <algorithm>

#include "query/essays/overview/overview.h"
#include "report/check_report.h"
#include "server/api/school_calls.h"
#include "server/school/presentation.h"

namespace nearkin::server {
namespace {

constexpr size_t kMostTypedBytes = 8000;
constexpr size_t kMostPassageBytes = 1 << 20;

// A result, and where it belongs.
struct Seen {
  Presentation shown;
  Row about;  // The first column is the assignment's name, and the second whether it is the newest.

  const CheckResult& check() const { return shown.result.check; }
  std::string FileName(std::string_view ending) const {
    return fmt::format("{} {}", about.Text(0), ending);
  }
};

absl::StatusOr<Seen> See(Call& call, Database& database, int64_t result) {
  Seen seen;
  NK_ASSIGN_OR_RETURN(seen.about, database.QueryOne(R"sql(
      SELECT a.name AS _name,
        r.id = (SELECT max(id) FROM results WHERE assignment = a.id) AS "newest:flag",
        r.id AS result, r.created, r.asked_by,
        json_object('id', a.id, 'name', a.name) AS "assignment:json",
        json_object('id', c.id, 'name', c.name) AS "course:json"
      FROM results r JOIN assignments a ON a.id = assignment JOIN courses c ON c.id = course
      WHERE r.id = ?)sql",
                                                    {result}));
  NK_ASSIGN_OR_RETURN(StoredResult reviewed, LoadReviewed(database, result));
  NK_ASSIGN_OR_RETURN(seen.shown, Present(database, std::move(reviewed), call.user()));
  return seen;
}

absl::StatusOr<Seen> SeeOwn(Call& call) {
  Seen seen;
  NK_RETURN_IF_ERROR(WithOwn(call, Thing::kResult, [&](Database& database, const Owned& result) {
    NK_ASSIGN_OR_RETURN(seen, See(call, database, result.id));
    return absl::OkStatus();
  }));
  return seen;
}

absl::StatusOr<ClassOverview> Survey(const Seen& seen) {
  Workers workers;
  return SurveyClass(seen.check(), workers);
}

void WriteFacts(const TextFacts& facts, JsonWriter& json) {
  json.BeginObject();
  facts.file != 0 ? json.Field("file", facts.file) : json.Key("file").Null();
  facts.student != 0 ? json.Field("student", facts.student) : json.Key("student").Null();
  !facts.added.empty() ? json.Field("added", facts.added) : json.Key("added").Null();
  if (facts.ask) {
    json.Key("ask").BeginArray();
    for (const std::string& teacher : *facts.ask) json.Value(teacher);
    json.EndArray();
  } else {
    json.Key("ask").Null();
  }
  json.EndObject();
}

absl::Status ReplyWithData(Call& call, const Seen& seen) {
  NK_ASSIGN_OR_RETURN(const ClassOverview overview, Survey(seen));
  JsonWriter json;
  WriteViewerData(seen.check(), overview, json.BeginObject());
  json.Key("marks").BeginArray();
  for (size_t place = 0; place < seen.shown.marks.size(); ++place) {
    const EssayMark& mark = seen.shown.marks[place];
    // That nearkin took a mark off is worth telling.
    if (mark.state.empty() && mark.note.empty() && mark.reviewer != "nearkin") continue;
    json.BeginObject().Field("essay", seen.check().texts[place].id);
    mark.state.empty() ? json.Key("state").Null() : json.Field("state", mark.state);
    json.Field("note", mark.note).Field("reviewer", mark.reviewer).Field("date", mark.date);
    json.EndObject();
  }
  seen.about.WriteFields(json.EndArray().Key("school").BeginObject());
  json.Key("texts").BeginArray();
  for (const TextFacts& facts : seen.shown.texts) WriteFacts(facts, json);
  return call.Reply(json.EndArray().EndObject().EndObject().text());
}

absl::Status Show(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Seen seen, SeeOwn(call));
  return ReplyWithData(call, seen);
}

// `change` sees the newest result as it stands. `confirm` sees it afterwards, and can still refuse.
absl::Status Decide(
    Call& call, absl::FunctionRef<absl::Status(Database&, const Seen&)> change,
    absl::FunctionRef<absl::Status(const Seen&)> confirm = [](const Seen&) {
      return absl::OkStatus();
    }) {
  Seen seen;
  NK_RETURN_IF_ERROR(WithOwn(call, Thing::kResult, [&](Database& database, const Owned& result) {
    NK_ASSIGN_OR_RETURN(seen, See(call, database, result.id));
    if (!seen.about.Flag(1)) {
      return absl::AlreadyExistsError(
          "the assignment has been checked again since. Open its newest result, and decide there.");
    }
    NK_RETURN_IF_ERROR(change(database, seen));
    NK_ASSIGN_OR_RETURN(seen, See(call, database, result.id));
    NK_RETURN_IF_ERROR(confirm(seen));
    return SumUp(database, seen.shown.result);
  }));
  return ReplyWithData(call, seen);
}

absl::StatusOr<size_t> FindEssay(const CheckResult& check, std::string_view id) {
  const auto essays = std::span(check.texts).first(check.submissions.size());
  const auto found = std::ranges::find(essays, id, &CheckedText::id);
  if (found == essays.end()) return BadRequest("this result has no such essay. Reload the page.");
  return found - essays.begin();
}

struct DecisionOptions : Decision {
  void Declare(Fields& fields) {
    fields.Add("essay", &essay, "The essay's id").Required();
    fields.Add("source", &source, "The id of one of its sources. Without it, every source");
    fields.Add("label", &label, "That source's label");
    DeclareTyped(fields, "passage", &passage, kMostPassageBytes,
                 "Wording of the essay. Without it, all that the source shares");
    DeclareTyped(fields, "reason", &reason, kMostTypedBytes, "Why it does not count").Required();
  }
};

// As the stored result names it, which a reader from another course is not told.
absl::StatusOr<TextFacts> FindSource(const Seen& seen, size_t essay, const Decision& decision) {
  if (decision.source.empty()) return TextFacts();
  for (const SourceMatch& match : seen.check().submissions[essay].sources) {
    const CheckedText& text = seen.check().texts[match.text];
    if (text.id == decision.source && text.label == decision.label)
      return seen.shown.texts[match.text];
  }
  return BadRequest("this essay has no such source. Reload the page.");
}

absl::Status Dismiss(Call& call, DecisionOptions& decision) {
  size_t essay = 0;
  const auto add = [&](Database& database, const Seen& seen) {
    if (decision.reason.empty()) return BadRequest("give a reason, for whoever reads this later.");
    if (decision.source.empty() && decision.passage.empty())
      return BadRequest("give a `source`, a `passage` or both.");
    NK_ASSIGN_OR_RETURN(essay, FindEssay(seen.check(), decision.essay));
    NK_ASSIGN_OR_RETURN(const TextFacts source, FindSource(seen, essay, decision));
    const StoredResult& result = seen.shown.result;
    NK_ASSIGN_OR_RETURN(
        const Row row, database.QueryOne("INSERT INTO decisions (assignment, essay, source, label, "
                                         "passage, reason, since, made, "
                                         "made_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                                         {result.assignment, decision.essay, source.stored_id,
                                          source.stored_label, decision.passage, decision.reason,
                                          result.id, Timestamp(), call.user().shown_name()}));
    decision.id = row.Integer(0);
    return absl::OkStatus();
  };
  return Decide(call, add, [&](const Seen& seen) {
    const std::vector<Dismissal>& dismissals = seen.check().submissions[essay].dismissals;
    if (std::ranges::count(dismissals, decision.id, &Dismissal::decision) > 0)
      return absl::OkStatus();
    return BadRequest("none of these words count, so there is nothing to dismiss.");
  });
}

absl::Status Undo(Call& call, NoOptions&) {
  return Decide(call, [&](Database& database, const Seen& seen) {
    const StoredResult& result = seen.shown.result;
    return database
        .QueryOne(
            "UPDATE decisions SET until = ?, undone = ?, undone_by = ? "
            "WHERE id = ? AND assignment = ? AND until IS NULL RETURNING id",
            {result.id, Timestamp(), call.user().shown_name(), call.subject(1), result.assignment},
            Missing("this decision has been undone already. Reload the page."))
        .status();
  });
}

struct MarkOptions {
  void Declare(Fields& fields) {
    fields.Add("essay", &essay, "The essay's id").Required();
    fields.Choice<std::string_view>(
        "state", &state, {{"reviewed", "reviewed"}, {"follow-up", "follow-up"}, {"none", ""}},
        "Where the review stands");
    DeclareTyped(fields, "note", &note, kMostTypedBytes, "For the course's teachers");
  }

  std::string essay;
  std::string_view state;
  std::string note;
};

absl::Status Mark(Call& call, MarkOptions& mark) {
  return Decide(call, [&](Database& database, const Seen& seen) {
    NK_ASSIGN_OR_RETURN(const size_t essay, FindEssay(seen.check(), mark.essay));
    return database.Run(
        "INSERT INTO marks (file, state, note, since, made, made_by) "
        "VALUES (?, nullif(?, ''), ?, ?, ?, ?)",
        {seen.shown.texts[essay].file, mark.state, mark.note, seen.shown.result.id, Timestamp(),
         call.user().shown_name()});
  });
}

absl::Status DownloadReport(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Seen seen, SeeOwn(call));
  NK_ASSIGN_OR_RETURN(const ClassOverview overview, Survey(seen));
  return call.ReplyWithDownload(RenderCheckReport(seen.check(), overview),
                                seen.FileName("report.html"));
}

absl::Status DownloadTable(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Seen seen, SeeOwn(call));
  return call.ReplyWithDownload(RenderCheckCsv(seen.check()), seen.FileName("table.csv"));
}

absl::Status DownloadGradebook(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Seen seen, SeeOwn(call));
  return call.ReplyWithDownload(RenderGradebook(seen.shown), seen.FileName("gradebook.csv"));
}

absl::Status DownloadDecisions(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const Seen seen, SeeOwn(call));
  NK_ASSIGN_OR_RETURN(std::vector<Decision> decisions,
                      LoadDecisions(call.app.data.database(), seen.shown.result));
  return call.ReplyWithDownload(RenderDecisions(seen.shown, std::move(decisions)),
                                seen.FileName("decisions.csv"));
}

}  // namespace

std::vector<Endpoint> ResultEndpoints() {
  std::vector<Endpoint> endpoints = {
      Reading("/v1/results/{result}", "get_result", "What the viewer draws, with the marks",
              Handler(Show), "Object"),
      Changing("POST", "/v1/results/{result}/decisions", "dismiss",
               "Dismiss a passage or a source, here and in later results", Handler(Dismiss),
               "Object"),
      Changing("DELETE", "/v1/results/{result}/decisions/{decision}", "undo_decision",
               "Undo a decision. The history keeps it", Handler(Undo), "Object"),
      Changing("PUT", "/v1/results/{result}/marks", "mark_essay",
               "Mark an essay as reviewed or to follow up", Handler(Mark), "Object"),
      Reading("/v1/results/{result}/report", "get_report", "The report, as one HTML file",
              Handler(DownloadReport), "text/html"),
      Reading("/v1/results/{result}/table", "get_table",
              "A row for each file, as `check --csv` writes", Handler(DownloadTable), "text/csv"),
      Reading("/v1/results/{result}/gradebook", "get_gradebook", "A row for each student, with ids",
              Handler(DownloadGradebook), "text/csv"),
      Reading("/v1/results/{result}/review", "get_review", "The decisions, for `check --review`",
              Handler(DownloadDecisions), "text/csv")};
  for (Endpoint& endpoint : endpoints) endpoint.lane = Lane::kSearch;
  return endpoints;
}

}  // namespace nearkin::server
