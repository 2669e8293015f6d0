#include "service/jobs/dedup.h"

#include <algorithm>

#include "core/embed/whole_texts.h"
#include "indexer/input/formats/ocr/recognizer.h"
#include "query/corpus/jobs/sources.h"
#include "report/dedup_report.h"
#include "service/field_groups.h"
#include "service/host.h"
#include "service/jobs/corpus_run.h"
#include "service/jobs/model.h"
#include "service/jobs/trim.h"
#include "service/request_json.h"

namespace nearkin {
namespace {

void DeclareJoin(Fields& fields, JoinOptions* options, InputOptions* input) {
  fields.Add("threshold", &options->threshold, "The least similarity of near-duplicates")
      .Default(fmt::format(
          "{}; for vectors {}; for containment {}, or 1 to remove; by meaning {}, or {} to remove",
          kDefaultJoinThreshold, kDefaultVectorThreshold, kDefaultContainmentThreshold,
          kDefaultMeaningThreshold, kDefaultMeaningDuplicateThreshold));
  DeclareVectorField(fields, &input->vector_field);
  fields.Add("meaning", &options->meaning, "Compare what texts mean, in any words or language")
      .Excludes("vector_field");
  DeclareModel(fields, &options->model);
  fields.AddRule([options, input](const Fields& all) {
    if (input->vector_field.empty() && !options->meaning) return absl::OkStatus();
    if (all.IsGiven("metric") && options->measure.metric != Metric::kCosine)
      return BadRequest("`{}` compares by cosine. Leave `metric` out.",
                        options->meaning ? "meaning" : "vector_field");
    for (const std::string_view other : {"shingle", "chars"}) {
      if (all.IsGiven(other)) return BadRequest("vectors have no shingles. Leave `{}` out.", other);
    }
    return absl::OkStatus();
  });
  DeclareMeasure(fields, &options->measure);
  // Counts choose cosine only where no metric was chosen.
  fields.AddRule([options](const Fields& all) {
    return all.IsGiven("metric") ? Validate(options->measure, /*threshold=*/1) : absl::OkStatus();
  });
  fields.Add("identical", &options->identical, "Match only texts that are the same, byte for byte")
      .Excludes("threshold");
  fields.Path("template", &options->templates, "Boilerplate to leave out of every comparison")
      .ValueName("FILE")
      .Excludes("identical");
  DeclareShingles(fields, &options->text);
  DeclareRecall(fields, &options->recall);
  DeclareFamily(fields, &options->family);
  DeclareBands(fields, options);
  fields.Add("exhaustive", &options->exhaustive, "Use no sketches: slower, and misses nothing");
  fields
      .Size("memory", &options->memory, "The most memory to use, such as 4G; the rest goes to disk")
      .Incidental();
}

// The request's own options, and what the context adds.
DedupOptions OptionsIn(const DedupRequest& request, const JobContext& context) {
  DedupOptions options = request.options;
  if (options.benchmarks.empty() && (options.benchmark_words != DedupOptions().benchmark_words ||
                                     !options.benchmark_fields.empty())) {
    context.observer.Note(
        "no benchmark text is removed, since `decontaminate` names no benchmark.");
  }
  options.join.input = request.documents.OptionsIn(context);
  options.join.description = DescribeRun(request);
  options.render_report = RenderDedupReport;
  if (context.host != nullptr) options.copy_parquet = context.host->copy_parquet;
  return options;
}

}  // namespace

void PairsRequest::Declare(Fields& fields) {
  DeclareJoin(fields, &options, &documents.options);
  documents.Declare(fields).Required();
}

absl::Status RunJob(const PairsRequest& request, const JobContext& context,
                    Sink<SimilarPair> take) {
  JoinOptions options = request.options;
  options.input = request.documents.OptionsIn(context);
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.ListAll(context));
  bool any = false;
  NK_RETURN_IF_ERROR(FindPairs(options, std::move(inputs), context.workers, context.observer,
                               [&](const Verdict& verdict) {
                                 any = true;
                                 NK_RETURN_IF_ERROR(context.workers.CheckInterrupt());
                                 return take({verdict});
                               }));
  if (!any) context.observer.Note("no pair reaches the threshold.");
  return absl::OkStatus();
}

void WriteJson(const SimilarPair& pair, JsonWriter& json) {
  json.BeginObject().Field("a", pair.verdict.other.id).Field("b", pair.verdict.document.id);
  json.Field("similarity", pair.verdict.similarity).EndObject().EndLine();
}

void DedupRequest::Declare(Fields& fields) {
  fields
      .Path("output", &options.output, "The folder for the result, or - to print the kept records")
      .Letter('o')
      .ValueName("DIR")
      .Incidental();
  fields.Add("overwrite", &options.overwrite, "Replace an earlier result in that folder")
      .Incidental();
  fields.Add("dry_run", &options.dry_run,
             "Write nothing, and show what each threshold would remove");
  fields.Add("annotate", &options.annotate,
             "Mark records with their group instead of removing them");
  fields.Parsed(
      "keep",
      [this](const std::string& text) {
        NK_ASSIGN_OR_RETURN(options.keep, KeepOrder::Parse(text));
        return absl::OkStatus();
      },
      [this] { return options.keep.Spelling(); },
      "Which of two stays: first, longest, max:FIELD or min:FIELD; auto is the first, or the one "
      "that contains the other");
  fields.Path("reference", &options.references, "Documents that always win, and are not written");
  fields.Path("index", &options.index, "An index whose documents always win").ValueName("INDEX");
  fields.Path("decontaminate", &options.benchmarks,
              "Remove documents that share a run of words with these");
  fields.Add("decontaminate_words", &options.benchmark_words, "The length of that run")
      .Range(1, TextOptions::kMaxShingle);
  fields
      .Add("decontaminate_field", &options.benchmark_fields,
           "Their text fields, the question first, if they are not `text_field`")
      .ValueName("NAME");
  DeclareScheduler(fields, &options.scheduler);
  DeclareJoin(fields, &options.join, &documents.options);
  fields.Add("trim", &options.trim,
             "Then cut the passages that kept documents repeat, as trim does");
  DeclareTrimRules(fields, &options.trim_rules);
  documents.Declare(fields).Required();
}

absl::StatusOr<DedupSummary> RunJob(const DedupRequest& request, const JobContext& context) {
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.ListAll(context));
  DedupOptions options = OptionsIn(request, context);
  NK_ASSIGN_OR_RETURN(const StageRunner runner, PrepareRun(request, context, options));
  if (options.print) options.output.clear();
  return Dedup(options, std::move(inputs), context.workers, context.observer, runner);
}

void WriteJson(const DedupSummary& summary, JsonWriter& json) { AppendLines(summary.json, json); }

absl::StatusOr<DedupSummary> ListDuplicates(const DedupRequest& request, const JobContext& context,
                                            Sink<Verdict> take) {
  if (request.options.trim)
    return BadRequest("`trim` needs files. In memory, trim the texts that are kept.");
  NK_RETURN_IF_ERROR(CheckNeedsNoFolder(request.options));
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, request.documents.ListAll(context));
  return FindDuplicates(OptionsIn(request, context), std::move(inputs), context.workers,
                        context.observer, take);
}

absl::StatusOr<std::unique_ptr<Job>> AttachToDedup(std::string_view request_json,
                                                   const ClusterWorker& worker, const Host& host) {
  NK_ASSIGN_OR_RETURN(const auto request, RequestFromJson<DedupRequest>(request_json));
  Workers alone(1);
  Observer quiet;
  DedupOptions options = OptionsIn(request, {alone, quiet, &host});
  DetachRecognizer(options.join.input, worker.threads);
  options.working_folder = worker.working_folder;
  options.output = PathFrom(worker.working_folder, options.output);
  options.join.memory = worker.MemoryFor(options.join.memory);
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs,
                      ListInputsFrom(worker.working_folder, request.documents.inputs.paths,
                                     request.documents.choice));
  return AttachToDedup(options, std::move(inputs), alone);
}

}  // namespace nearkin
