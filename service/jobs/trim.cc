#include "service/jobs/trim.h"

#include <limits>

#include "indexer/input/formats/ocr/recognizer.h"
#include "query/corpus/jobs/sources.h"
#include "report/trim_report.h"
#include "service/host.h"
#include "service/jobs/corpus_run.h"
#include "service/request_json.h"

namespace nearkin {
namespace {

// The request's own options, and what the context adds.
TrimOptions OptionsIn(const TrimRequest& request, const JobContext& context) {
  TrimOptions options = request.options;
  options.job.input = request.documents.OptionsIn(context);
  options.job.description = DescribeRun(request);
  options.render_report = RenderTrimReport;
  if (context.host != nullptr) options.job.parquet = context.host->copy_parquet;
  return options;
}

}  // namespace

void DeclareTrimRules(Fields& fields, TrimRules* rules) {
  fields.Add("words", &rules->words, "The fewest words in a repeated passage")
      .Range(1, TrimRules::kMostWords);
  fields.Choice<TrimUnit>(
      "unit", &rules->unit,
      {{"word", TrimUnit::kWord}, {"sentence", TrimUnit::kSentence}, {"line", TrimUnit::kLine}},
      "Cut each of these whose words are all repeated");
  fields.Add("boilerplate", &rules->boilerplate, "Also cut short lines that many documents have");
  fields.Add("boilerplate_documents", &rules->boilerplate_documents, "How many that is")
      .Range(2, std::numeric_limits<int>::max());
}

void TrimRequest::Declare(Fields& fields) {
  fields.Path("output", &options.job.output, "The folder for the result, or - to print the records")
      .Letter('o')
      .ValueName("DIR")
      .Incidental();
  fields.Add("overwrite", &options.overwrite, "Replace an earlier result in that folder")
      .Incidental();
  fields.Add("dry_run", &options.dry_run, "Write nothing, and show how much would be cut");
  fields.Add("annotate", &options.annotate, "Add the spans to each record instead of cutting them");
  DeclareTrimRules(fields, &options.rules);
  fields.Path("reference", &options.job.references,
              "Documents whose passages always come first, and are not written");
  DeclareScheduler(fields, &options.scheduler);
  fields
      .Size("memory", &options.job.memory,
            "The most memory to use, such as 4G; the rest goes to disk")
      .Incidental();
  documents.Declare(fields).Required();
}

absl::StatusOr<TrimSummary> RunJob(const TrimRequest& request, const JobContext& context) {
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.ListAll(context));
  TrimOptions options = OptionsIn(request, context);
  NK_ASSIGN_OR_RETURN(const StageRunner runner, PrepareRun(request, context, options));
  return TrimCorpus(options, std::move(inputs), context.workers, context.observer, runner);
}

void WriteJson(const TrimSummary& summary, JsonWriter& json) { AppendLines(summary.json, json); }

absl::StatusOr<TrimSummary> ListTrimmed(const TrimRequest& request, const JobContext& context,
                                        Sink<TrimmedText> take_text, Sink<PassageCut> take_cut) {
  NK_RETURN_IF_ERROR(CheckNeedsNoFolder(request.options));
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.ListAll(context));
  return TrimTexts(
      OptionsIn(request, context), std::move(inputs), context.workers, context.observer,
      [&](const Document& document, std::string_view left) {
        return take_text({document, left});
      },
      take_cut);
}

absl::StatusOr<std::unique_ptr<Job>> AttachToTrim(std::string_view request_json,
                                                  const ClusterWorker& worker, const Host& host) {
  NK_ASSIGN_OR_RETURN(const auto request, RequestFromJson<TrimRequest>(request_json));
  Workers alone(1);
  Observer quiet;
  TrimOptions options = OptionsIn(request, {alone, quiet, &host});
  DetachRecognizer(options.job.input, worker.threads);
  options.job.working_folder = worker.working_folder;
  options.job.output = PathFrom(worker.working_folder, options.job.output);
  options.job.memory = worker.MemoryFor(options.job.memory);
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs,
                      ListInputsFrom(worker.working_folder, request.documents.inputs.paths,
                                     request.documents.choice));
  return AttachToTrim(options, std::move(inputs), alone);
}

}  // namespace nearkin
