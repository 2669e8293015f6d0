#include "query/corpus/trim/trim.h"

#include "indexer/input/streams/encoding.h"
#include "query/corpus/jobs/shards.h"
#include "query/corpus/jobs/write_back.h"

namespace nearkin {
namespace {

// Thread-safe.
class TrimJob : public Job {
 public:
  // See PrepareSources() for `attach`.
  static absl::StatusOr<std::unique_ptr<TrimJob>> Make(TrimOptions options,
                                                       std::vector<Input> inputs,
                                                       const WorkPaths& paths, bool attach,
                                                       Workers& workers, Observer& observer) {
    NK_RETURN_IF_ERROR(Validate(options.rules));
    if (options.dry_run || options.print) options.job.output.clear();
    NK_ASSIGN_OR_RETURN(const size_t memory, MemoryForTasks(options.job, workers.threads()));
    options.job.input.budget = std::make_shared<MemoryBudget>(memory / 2);
    NK_ASSIGN_OR_RETURN(Corpus corpus, Corpus::Open(options.job, std::move(inputs), paths, attach,
                                                    workers, observer));
    return std::unique_ptr<TrimJob>(
        new TrimJob(std::move(options), std::move(corpus), paths, memory));
  }

  // Makes the job, and runs every stage before writing.
  static absl::StatusOr<std::unique_ptr<TrimJob>> FindCuts(const TrimOptions& options,
                                                           std::vector<Input> inputs,
                                                           Workspace& space, Workers& workers,
                                                           Observer& observer,
                                                           const StageRunner& runner) {
    NK_ASSIGN_OR_RETURN(auto job, Make(options, std::move(inputs), space.paths(), /*attach=*/false,
                                       workers, observer));
    if (options.print) NK_RETURN_IF_ERROR(CheckPrintable(job->corpus(), options.annotate));
    NK_RETURN_IF_ERROR(space.Adopt(job->fingerprint(), job->resumable(), observer));
    NK_RETURN_IF_ERROR(job->trimmer_.Run(workers, observer, runner, [&] {
      absl::Status status = job->CheckInputs();
      if (absl::IsInvalidArgument(status)) space.Abandon();
      return status;
    }));
    return job;
  }

  const Trimmer& trimmer() const { return trimmer_; }

  absl::StatusOr<TrimSummary> Summarize(Observer& observer) const {
    NK_ASSIGN_OR_RETURN(TrimSummary summary, TrimSummary::Of(trimmer_, observer));
    JsonWriter json;
    WriteCounts(summary.total, json.BeginObject());
    WriteRules(options_.rules, json.Key("settings").BeginObject());
    json.Field("annotate", options_.annotate).Field("dry_run", options_.dry_run);
    if (!options_.job.references.empty()) {
      json.Key("reference").BeginArray();
      for (const std::string& path : options_.job.references) json.Value(EscapeName(path));
      json.EndArray();
    }
    json.EndObject().Key("shards").BeginArray();
    for (const TrimSummary::Shard& shard : summary.shards) {
      WriteCounts(shard, json.BeginObject().Field("name", shard.name));
      json.EndObject();
    }
    summary.json = json.EndArray().EndObject().EndLine().text();
    return summary;
  }

 private:
  TrimJob(TrimOptions options, Corpus corpus, const WorkPaths& paths, size_t memory)
      : Job(std::move(corpus), paths, memory),
        options_(std::move(options)),
        trimmer_(*this, options_.rules) {
    std::vector<Stage> stages = trimmer_.Stages();
    stages.push_back({.name = kWriteStage,
                      .tasks = Stage::kEachPiece,
                      .run = std::bind_front(&TrimJob::WritePiece, this),
                      .in_order = options_.print != nullptr});
    Define(std::move(stages), options_.job, /*other_inputs=*/0);
  }

  static void WriteCounts(const TrimSummary::Shard& shard, JsonWriter& json) {
    json.Field("documents", shard.documents).Field("kept", shard.kept());
    json.Field("unreadable", shard.unread).Field("partly_read", shard.partial);
    WriteCutFigures(shard, json);
  }

  absl::Status CheckInputs() const {
    NK_ASSIGN_OR_RETURN(const auto counts, trimmer_.Counts());
    return CheckReadable(corpus(), options_.job.references, options_.job.output,
                         [&](size_t piece) { return counts[piece].readable(); });
  }

  absl::Status WritePiece(size_t piece, const TaskResources& resources) const {
    NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(PathOf(kWriteStage, piece), kWriteKeys));
    if (corpus().pieces[piece].reference) {
      resources.observer.Advance(corpus().pieces[piece].bytes);
      return out.Commit();
    }
    NK_ASSIGN_OR_RETURN(const auto counts, trimmer_.Counts());
    NK_ASSIGN_OR_RETURN(const auto rulings, OpenTrimRulings(trimmer_, piece, options_.annotate));
    NK_RETURN_IF_ERROR(WriteBack({*this, piece, counts[piece], *rulings, out, resources,
                                  options_.job.parquet, std::nullopt, options_.print}));
    return out.Commit();
  }

  TrimOptions options_;
  Trimmer trimmer_;
};

}  // namespace

absl::StatusOr<TrimSummary> TrimCorpus(const TrimOptions& options, std::vector<Input> inputs,
                                       Workers& workers, Observer& observer,
                                       const StageRunner& runner) {
  const bool makes_folder = !options.dry_run && !options.print;
  if (makes_folder && options.job.output.empty())
    return BadRequest("name a folder for the result with `output`, or give `dry_run`.");
  NK_ASSIGN_OR_RETURN(Workspace space,
                      makes_folder
                          ? Workspace::InOutput(options.job.output, {kCutsFile}, options.overwrite)
                          : Workspace::Temporary());
  NK_ASSIGN_OR_RETURN(const auto job, TrimJob::FindCuts(options, std::move(inputs), space, workers,
                                                        observer, runner));
  NK_ASSIGN_OR_RETURN(TrimSummary summary, job->Summarize(observer));
  if (options.print) NK_RETURN_IF_ERROR(job->RunStage(kWriteStage, workers, observer, {}));
  if (!makes_folder) return summary;
  if (!space.publishing()) {
    NK_RETURN_IF_ERROR(job->RunStage(kWriteStage, workers, observer, runner));
    NK_RETURN_IF_ERROR(CollectWritten(*job, kCutsFile, options.job.parquet));
    NK_RETURN_IF_ERROR(summary.WriteLog(job->trimmer(), workers));
    if (options.render_report)
      NK_RETURN_IF_ERROR(space.AddToResult(kReportFile, options.render_report(summary)));
    NK_RETURN_IF_ERROR(space.AddToResult(kSummaryFile, summary.json));
  }
  NK_RETURN_IF_ERROR(space.Publish());
  return summary;
}

absl::StatusOr<TrimSummary> TrimTexts(
    const TrimOptions& options, std::vector<Input> inputs, Workers& workers, Observer& observer,
    absl::FunctionRef<absl::Status(const Document&, std::string_view left)> take_text,
    absl::FunctionRef<absl::Status(const PassageCut&)> take_cut) {
  NK_ASSIGN_OR_RETURN(Workspace space, Workspace::Temporary());
  NK_ASSIGN_OR_RETURN(const auto job,
                      TrimJob::FindCuts(options, std::move(inputs), space, workers, observer, {}));
  NK_RETURN_IF_ERROR(ForEachTrimmedText(job->trimmer(), workers, take_text));
  NK_RETURN_IF_ERROR(ForEachCut(job->trimmer(), workers, take_cut));
  return job->Summarize(observer);
}

absl::StatusOr<std::unique_ptr<Job>> AttachToTrim(const TrimOptions& options,
                                                  std::vector<Input> inputs, Workers& workers) {
  const WorkPaths paths = WorkPaths::InOutput(options.job.output);
  NK_RETURN_IF_ERROR(File::OpenToRead(paths.plan()).status());
  Observer quiet;
  NK_ASSIGN_OR_RETURN(
      auto job, TrimJob::Make(options, std::move(inputs), paths, /*attach=*/true, workers, quiet));
  if (job->IsUnderWay()) return job;
  return BadInput("the inputs here are not those that the run began with.");
}

}  // namespace nearkin
