#include "query/corpus/dedup/dedup.h"

#include <algorithm>

#include "indexer/input/streams/encoding.h"
#include "query/corpus/dedup/results.h"
#include "query/corpus/dedup/stages/stages.h"
#include "query/corpus/jobs/shards.h"
#include "query/corpus/jobs/write_back.h"

namespace nearkin {
namespace {

absl::Status CheckKeepField(const DedupJob& job) {
  const std::string& field = job.plan().options.keep.field;
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  if (field.empty() || std::ranges::any_of(counts, &PieceCounts::with_keep_field) ||
      std::ranges::none_of(counts, &PieceCounts::records)) {
    return absl::OkStatus();
  }
  return BadRequest("`keep` names the field \"{}\", which no record has.", field);
}

absl::Status CheckInputs(const DedupJob& job) {
  const DedupOptions& options = job.plan().options;
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  return CheckReadable(job.corpus(), options.references, options.dry_run ? "" : options.output,
                       [&](size_t piece) { return counts[piece].readable(); });
}

absl::Status NoteOwnEntries(const DedupJob& job, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  uint64_t own = 0;
  for (const PieceCounts& piece : counts) own += piece.met_themselves;
  if (own > 0) {
    observer.Note(fmt::format(
        "{}: the index holds {} of the records under their own ids. No record is removed for its "
        "own entry.",
        EscapeName(job.plan().options.index), own));
  }
  return absl::OkStatus();
}

absl::Status ReportProblems(const DedupJob& job, Observer& observer) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  for (size_t piece = 0; piece < counts.size(); ++piece) {
    if (counts[piece].unread + counts[piece].partial == 0) continue;
    NK_RETURN_IF_ERROR(ForEachMessage(job.PathOf(kGatherStage, piece), kVerdictsKey,
                                      [&](std::string_view message) {
                                        const Verdict verdict = Verdict::Decode(message);
                                        if (!verdict.removes() && !verdict.other.id.empty())
                                          observer.Problem(BadInput("{}", verdict.other.id));
                                        return absl::OkStatus();
                                      }));
  }
  return absl::OkStatus();
}

// Every stage before verifying.
absl::StatusOr<std::unique_ptr<DedupJob>> GatherMembers(const DedupOptions& options,
                                                        std::vector<Input> inputs, bool pairs,
                                                        Workspace& space, Workers& workers,
                                                        Observer& observer,
                                                        const StageRunner& runner) {
  NK_ASSIGN_OR_RETURN(auto job, DedupJob::Make(options, std::move(inputs), pairs, space.paths(),
                                               /*attach=*/false, workers, observer));
  if (options.print) NK_RETURN_IF_ERROR(CheckPrintable(job->corpus(), options.annotate));
  NK_RETURN_IF_ERROR(space.Adopt(job->fingerprint(), job->resumable(), observer));
  NK_RETURN_IF_ERROR(job->RunStage(kSketchStage, workers, observer, runner));
  for (const auto check : {CheckKeepField, CheckInputs}) {
    const absl::Status status = check(*job);
    if (absl::IsInvalidArgument(status)) space.Abandon();
    NK_RETURN_IF_ERROR(status);
  }
  NK_RETURN_IF_ERROR(NoteOwnEntries(*job, observer));
  if (job->plan().link == Plan::Link::kRareShingles) {
    for (const std::string_view stage : {kCountStage, kChooseStage})
      NK_RETURN_IF_ERROR(job->RunStage(stage, workers, observer, runner));
  }
  for (const std::string_view stage : {kGroupStage, kLinkStage, kGatherStage})
    NK_RETURN_IF_ERROR(job->RunStage(stage, workers, observer, runner));
  NK_RETURN_IF_ERROR(ReportProblems(*job, observer));
  return job;
}

// Verifies the job's window and lists its matches. Returns where the next window begins.
absl::StatusOr<uint64_t> ListWindow(const DedupJob& job, Workers& workers, Observer& observer,
                                    absl::FunctionRef<absl::Status(const Verdict&)> take) {
  NK_RETURN_IF_ERROR(job.RunStage(kVerifyStage, workers, observer, {}));
  NK_ASSIGN_OR_RETURN(const uint64_t end, WindowEnd(job));
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  for (size_t piece = 0; piece < counts.size() && counts[piece].first_number < end; ++piece) {
    NK_RETURN_IF_ERROR(workers.CheckInterrupt());
    NK_ASSIGN_OR_RETURN(PieceVerdicts verdicts, PieceVerdicts::Open(job, piece, job.memory() / 2));
    while (true) {
      NK_ASSIGN_OR_RETURN(const std::string_view encoded, verdicts.NextBefore(end));
      if (encoded.empty()) break;
      if (const Verdict verdict = Verdict::Decode(encoded); verdict.removes())
        NK_RETURN_IF_ERROR(take(verdict));
    }
  }
  return end;
}

// After verifying: finds the cuts if there are to be any, and sums up.
absl::StatusOr<DedupSummary> Conclude(const DedupJob& job, Workers& workers, Observer& observer,
                                      const StageRunner& runner = {}) {
  if (const Trimmer* trimmer = job.trimmer())
    NK_RETURN_IF_ERROR(trimmer->Run(workers, observer, runner, [] { return absl::OkStatus(); }));
  return DedupSummary::Of(job, observer);
}

absl::StatusOr<DedupSummary> PrintKept(const DedupOptions& options, std::vector<Input> inputs,
                                       Workers& workers, Observer& observer) {
  NK_ASSIGN_OR_RETURN(Workspace space, Workspace::Temporary());
  NK_ASSIGN_OR_RETURN(const auto job, GatherMembers(options, std::move(inputs), /*pairs=*/false,
                                                    space, workers, observer, {}));
  NK_RETURN_IF_ERROR(job->RunStage(kVerifyStage, workers, observer, {}));
  NK_ASSIGN_OR_RETURN(DedupSummary summary, Conclude(*job, workers, observer));
  NK_RETURN_IF_ERROR(job->RunStage(kWriteStage, workers, observer, {}));
  return summary;
}

}  // namespace

absl::Status FindPairs(const JoinOptions& options, std::vector<Input> inputs, Workers& workers,
                       Observer& observer, absl::FunctionRef<absl::Status(const Verdict&)> take) {
  NK_ASSIGN_OR_RETURN(Workspace space, Workspace::Temporary());
  NK_ASSIGN_OR_RETURN(const auto job, GatherMembers({.join = options}, std::move(inputs),
                                                    /*pairs=*/true, space, workers, observer, {}));
  // Each window reads the members again, so it must give enough pairs to be worth that.
  constexpr uint64_t kLeastPairs = 50'000;
  const uint64_t first = kLeastPairs + job->corpus().bytes / 256;
  for (DedupJob::Window window = {0, first}; window.begin != ~uint64_t{0};) {
    NK_RETURN_IF_ERROR(job->MoveWindow(window));
    NK_ASSIGN_OR_RETURN(window.begin, ListWindow(*job, workers, observer, take));
    window.most_pairs = std::min(2 * window.most_pairs, 16 * first);
  }
  return absl::OkStatus();
}

absl::StatusOr<DedupSummary> FindDuplicates(const DedupOptions& options, std::vector<Input> inputs,
                                            Workers& workers, Observer& observer,
                                            absl::FunctionRef<absl::Status(const Verdict&)> take) {
  NK_ASSIGN_OR_RETURN(Workspace space, Workspace::Temporary());
  NK_ASSIGN_OR_RETURN(const auto job, GatherMembers(options, std::move(inputs), /*pairs=*/false,
                                                    space, workers, observer, {}));
  NK_RETURN_IF_ERROR(ListWindow(*job, workers, observer, take).status());
  return Conclude(*job, workers, observer);
}

absl::StatusOr<DedupSummary> Dedup(const DedupOptions& options, std::vector<Input> inputs,
                                   Workers& workers, Observer& observer,
                                   const StageRunner& runner) {
  if (options.dry_run) {
    return FindDuplicates(options, std::move(inputs), workers, observer,
                          [](const Verdict&) { return absl::OkStatus(); });
  }
  if (options.print) return PrintKept(options, std::move(inputs), workers, observer);
  if (options.output.empty())
    return BadRequest("name a folder for the result with `output`, or give `dry_run`.");
  std::vector logs = {kRemovedFile};
  if (options.trim) logs.push_back(kCutsFile);
  NK_ASSIGN_OR_RETURN(Workspace space,
                      Workspace::InOutput(options.output, std::move(logs), options.overwrite));
  NK_ASSIGN_OR_RETURN(const auto job, GatherMembers(options, std::move(inputs), /*pairs=*/false,
                                                    space, workers, observer, runner));
  NK_RETURN_IF_ERROR(job->RunStage(kVerifyStage, workers, observer, runner));
  NK_ASSIGN_OR_RETURN(DedupSummary summary, Conclude(*job, workers, observer, runner));
  if (!space.publishing()) {
    NK_RETURN_IF_ERROR(job->RunStage(kWriteStage, workers, observer, runner));
    NK_RETURN_IF_ERROR(CollectWritten(*job, kRemovedFile, options.copy_parquet));
    if (summary.trim) NK_RETURN_IF_ERROR(summary.trim->WriteLog(*job->trimmer(), workers));
    if (options.render_report)
      NK_RETURN_IF_ERROR(space.AddToResult(kReportFile, options.render_report(summary)));
    NK_RETURN_IF_ERROR(space.AddToResult(kSummaryFile, summary.json));
  }
  NK_RETURN_IF_ERROR(space.Publish());
  return summary;
}

absl::StatusOr<std::unique_ptr<Job>> AttachToDedup(const DedupOptions& options,
                                                   std::vector<Input> inputs, Workers& workers) {
  const WorkPaths paths = WorkPaths::InOutput(options.output);
  NK_RETURN_IF_ERROR(File::OpenToRead(paths.plan()).status());
  Observer quiet;
  NK_ASSIGN_OR_RETURN(auto job, DedupJob::Make(options, std::move(inputs), /*pairs=*/false, paths,
                                               /*attach=*/true, workers, quiet));
  if (job->IsUnderWay()) return job;
  return BadInput("the inputs here are not those that the run began with.");
}

}  // namespace nearkin
