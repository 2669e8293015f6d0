#include "service/jobs/check.h"

#include <filesystem>

#include "indexer/input/reader.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/output/guard.h"
#include "query/essays/check/check_json.h"
#include "query/essays/overview/overview.h"
#include "query/essays/review/review.h"
#include "report/check_report.h"
#include "service/field_groups.h"
#include "service/jobs/model.h"
#include "service/version.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

// The submissions, once the files to write are known to cost the teacher nothing. Those of an
// earlier run are no submissions, though they may lie in the same folder.
absl::StatusOr<std::vector<Input>> ListSubmissions(const CheckRequest& request,
                                                   const JobContext& context) {
  if (!request.report.empty() && request.report == request.csv)
    return BadRequest("{}: give `report` and `csv` a file each.", request.report);
  const std::string title = fmt::format("<title>{}</title>", kCheckReportTitle);
  const std::pair<std::string, OutputKind> outputs[] = {
      {request.report, {"report", title, ".html"}},
      {request.csv, {"table", kCheckCsvHeader.substr(0, kCheckCsvHeader.find(",score")), ".csv"}}};

  NK_ASSIGN_OR_RETURN(std::vector<Input> submissions, request.documents.ListAll(context));
  const auto leave_out = [&](const std::string& path) {
    std::erase_if(submissions, [&](const Input& input) {
      std::error_code ignored;
      return std::filesystem::equivalent(input.path, path, ignored);
    });
  };
  if (!request.review.empty()) leave_out(request.review);
  for (const auto& [path, kind] : outputs) {
    std::vector<Input> read;
    if (IsEarlierOutput(path, kind)) {
      leave_out(path);
    } else if (Exists(path)) {
      const CheckOptions& options = request.options;
      std::vector<std::string> paths = request.documents.inputs.paths;
      for (const InputSet* set : {&options.sources, &options.readings, &options.templates})
        paths.insert(paths.end(), set->paths.begin(), set->paths.end());
      if (!options.authors.roster.empty()) paths.push_back(options.authors.roster);
      if (!request.review.empty()) paths.push_back(request.review);
      NK_ASSIGN_OR_RETURN(read, ListInputs(paths));
    }
    NK_RETURN_IF_ERROR(CheckOutput(path, read, kind));
  }
  return submissions;
}

void SpellMessages(FieldSpeller spell, CheckResult& result) {
  for (std::string& note : result.notes) note = SpellFields(note, spell);
  for (Submission& submission : result.submissions) {
    submission.reason = SpellFields(submission.reason, spell);
    for (auto& flag : submission.flags) flag.message = SpellFields(flag.message, spell);
  }
}

absl::Status WriteFiles(const CheckRequest& request, const CheckResult& result, Workers& workers) {
  if (!request.csv.empty())
    NK_RETURN_IF_ERROR(WriteFileAtomically(request.csv, RenderCheckCsv(result), kPrivateFileMode));
  if (request.report.empty()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const ClassOverview overview, SurveyClass(result, workers));
  return WriteFileAtomically(request.report, RenderCheckReport(result, overview), kPrivateFileMode);
}

}  // namespace

void CheckRequest::Declare(Fields& fields) {
  fields.Path("sources", &options.sources.paths,
              "Texts whose wording counts against whoever has it; may be repeated");
  fields.Path("readings", &options.readings.paths, "Set texts, whose wording is not counted");
  fields
      .Path("template", &options.templates.paths,
            "Text that you handed out, to leave out of scores")
      .ValueName("FILE");
  fields.Path("index", &options.index, "An index to check against").ValueName("INDEX");
  fields.Add("no_peers", &options.no_peers, "Do not compare the submissions with each other");
  DeclareMeaning(fields, &options.meaning);
  fields.Add("own_work", &options.own_work, "Count a student's own archived work");
  fields.Path("roster", &options.authors.roster, "A CSV or XLSX file of students, files and groups")
      .ValueName("FILE");
  fields.Add("folder_per_student", &options.authors.folder_per_student,
             "Each folder directly inside an input is one student's");
  fields.Path("review", &review, "A CSV file of passages and sources to dismiss, with reasons")
      .ValueName("FILE");
  fields.Add("add", &options.add, "Afterwards add the class to the index, under `label`");
  fields.Add("label", &options.label, "The name of this class in the index, such as 2026")
      .ValueName("NAME");
  fields.Add("replace", &options.replace, "With `add`, overwrite a file that has changed");
  fields.Path("report", &report, "Write a report to open in a browser").ValueName("FILE.html");
  fields.Path("csv", &csv, "Write a row for each file, for a spreadsheet").ValueName("FILE.csv");
  DeclareShingles(fields, &options.text);
  documents.Declare(fields).Required();
  fields.Add("no_ocr", &no_ocr, "Leave scans unread. By default OCR reads them, if installed")
      .Excludes("ocr_language");
}

absl::StatusOr<CheckResult> RunJob(const CheckRequest& request, const JobContext& context) {
  CheckOptions options = request.options;
  if (options.authors.inputs.empty()) options.authors.inputs = request.documents.inputs.paths;
  DocumentSource reading = {.options = request.documents.options};
  reading.options.ocr &= !request.no_ocr;
  NK_ASSIGN_OR_RETURN(const std::vector<Input> submissions, ListSubmissions(request, context));
  std::optional<Input> review = request.review_file;
  if (!request.review.empty())
    review = {.path = request.review, .name = EscapeName(request.review)};
  std::vector<Decision> decisions;
  if (review) {
    NK_ASSIGN_OR_RETURN(decisions, ReadDecisions(*review));
  }
  NK_ASSIGN_OR_RETURN(CheckResult result, Check(submissions, reading.OptionsIn(context), options,
                                                context.workers, context.observer));
  if (review) {
    ApplyReview(decisions, context.observer, result);
    result.settings.push_back({"Review", review->name, true});
  }
  if (options.add)
    NK_RETURN_IF_ERROR(AddToIndex(options, context.workers, context.observer, result));
  for (const std::string& note : result.notes) context.observer.Note(note);
  SpellMessages(context.spell, result);
  result.settings.push_back({"Program", fmt::format("nearkin {}", Version())});
  NK_RETURN_IF_ERROR(WriteFiles(request, result, context.workers));
  return result;
}

void WriteJson(const CheckResult& result, JsonWriter& json) {
  const CheckJson writer(result);
  for (size_t i = 0; i < result.submissions.size(); ++i) {
    writer.Write(i, json);
    json.EndLine();
  }
}

}  // namespace nearkin
