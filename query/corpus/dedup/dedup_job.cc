#include "query/corpus/dedup/dedup_job.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "core/base/hash.h"
#include "core/embed/models.h"
#include "core/embed/whole_texts.h"
#include "query/corpus/dedup/stages/stages.h"
#include "query/corpus/dedup/vector_plan.h"
#include "query/corpus/jobs/sources.h"

namespace nearkin {

void PieceCounts::AddFindings(const PieceCounts& other) {
  for (const auto field :
       {&PieceCounts::unread, &PieceCounts::fragments, &PieceCounts::partial, &PieceCounts::indexed,
        &PieceCounts::contaminated, &PieceCounts::dropped_bytes, &PieceCounts::with_keep_field,
        &PieceCounts::met_themselves, &PieceCounts::keys}) {
    this->*field += other.*field;
  }
}

size_t PieceOf(std::span<const PieceCounts> counts, uint64_t number) {
  const auto after = std::ranges::upper_bound(counts, number, {}, &PieceCounts::first_number);
  return after - counts.begin() - 1;
}

absl::StatusOr<std::unique_ptr<DedupJob>> DedupJob::Make(DedupOptions options,
                                                         std::vector<Input> inputs, bool pairs,
                                                         const WorkPaths& paths, bool attach,
                                                         Workers& workers, Observer& observer) {
  NK_RETURN_IF_ERROR(Validate(options.trim_rules));
  if (!options.trim && options.trim_rules != TrimRules())
    return BadRequest("`words`, `unit` and `boilerplate` say what `trim` cuts. Give that too.");
  if (options.trim && options.join.text.symbols) {
    return BadRequest(
        "`trim` ignores punctuation, so it would cut text that `symbols` tells apart. Leave one "
        "out, or trim the result in a second run.");
  }
  if (JoinOptions& join = options.join; join.meaning) {
    const std::string named =
        join.model.empty() ? "" : PathFrom(options.working_folder, join.model);
    NK_ASSIGN_OR_RETURN(Encoder encoder, LoadModel(named, workers));
    // A job that is attached to outlives `workers`.
    join.embedder = MakeEmbedder(std::move(encoder), attach ? nullptr : &workers);
  }
  JobOptions general = {.description = options.join.description,
                        .input = options.join.input,
                        .references = options.references,
                        .output = options.dry_run ? "" : options.output,
                        .working_folder = options.working_folder,
                        .parquet = options.copy_parquet,
                        .memory = options.join.memory};
  general.input.extra_field = options.keep.field;
  NK_ASSIGN_OR_RETURN(const size_t memory, MemoryForTasks(general, workers.threads()));
  general.input.budget = std::make_shared<MemoryBudget>(memory / 2);
  NK_ASSIGN_OR_RETURN(Corpus corpus,
                      Corpus::Open(general, std::move(inputs), paths, attach, workers, observer));
  if (!corpus.input.vector_field.empty() && corpus.input.dimensions == 0) {
    NK_ASSIGN_OR_RETURN(corpus.input.dimensions, CommonDimensions(corpus));
  }
  const size_t page_memory = options.index.empty() ? 0 : memory / 3;
  std::unique_ptr<DedupJob> job(new DedupJob(std::move(corpus), paths, memory - page_memory));
  NK_ASSIGN_OR_RETURN(job->left_out_, ReadTemplates(options));
  NK_ASSIGN_OR_RETURN(job->plan_, Plan::Make(options, pairs, job->corpus(), job->left_out_));
  if (job->plan_.dimensions > 0)
    job->planes_ = std::make_unique<Hyperplanes>(job->plan_.dimensions, options.join.seed);
  NK_ASSIGN_OR_RETURN(job->exclusions_, Exclusions::Open(job->plan_.options, job->plan_.dimensions,
                                                         page_memory, workers, observer));
  if (options.trim)
    job->trimmer_ = std::make_unique<Trimmer>(*job, options.trim_rules,
                                              std::bind_front(OpenRulings, std::cref(*job)));
  uint64_t others = job->exclusions_->fingerprint() + Mix(job->plan_.bands.r);
  if (options.join.embedder) others = HashBytes(options.join.embedder->fingerprint(), others);
  for (const uint64_t shingle : job->left_out_) others += shingle;
  job->Define(job->Stages(), general, others);
  return job;
}

std::vector<Stage> DedupJob::Stages() const {
  const auto task = [this](auto function) { return std::bind_front(function, std::cref(*this)); };
  const bool vectors = plan_.link == Plan::Link::kVectorSketches;
  std::vector<Stage> stages = {
      {kSketchStage, Stage::kEachPiece, task(SketchPiece)},
      {kGroupStage, plan_.partitions, task(vectors ? GroupVectors : GroupPartition)},
      {kLinkStage, 1, task(LinkComponents)},
      {kGatherStage, Stage::kEachPiece, task(GatherPiece)},
      {kVerifyStage, plan_.partitions, task(VerifyPartition), task(WeighPartition)},
      {kWriteStage, Stage::kEachPiece, task(WritePiece), {}, plan_.options.print != nullptr}};
  if (plan_.link == Plan::Link::kRareShingles) {
    stages.insert(stages.begin() + 1, {{kCountStage, plan_.partitions, task(CountPartition)},
                                       {kChooseStage, Stage::kEachPiece, task(ChooseInPiece)}});
  }
  if (trimmer_) std::ranges::move(trimmer_->Stages(), std::inserter(stages, stages.end() - 1));
  return stages;
}

absl::Status DedupJob::MoveWindow(Window window) {
  window_ = window;
  totals_.reset();
  for (size_t i = 0; i < plan_.partitions; ++i)
    NK_RETURN_IF_ERROR(RemoveAll(PathOf(kVerifyStage, i)));
  return absl::OkStatus();
}

absl::StatusOr<std::span<const PieceCounts>> DedupJob::Counts() const {
  const std::lock_guard lock(mutex_);
  if (counts_) return *counts_;
  std::vector<PieceCounts> all(corpus().pieces.size());
  for (size_t i = 0; i < all.size(); ++i) {
    NK_RETURN_IF_ERROR(
        ForEachSection(PathOf(kSketchStage, i), kCountsKey, [&](std::string_view bytes) {
          all[i] = LoadFixed<PieceCounts>(bytes.data());
          return absl::OkStatus();
        }));
    if (i > 0) all[i].Follow(all[i - 1], corpus().pieces[i]);
  }
  return counts_.emplace(std::move(all));
}

absl::StatusOr<Bands> DedupJob::ChosenBands() const {
  if (plan_.link != Plan::Link::kVectorSketches) return plan_.bands;
  const std::lock_guard lock(bands_mutex_);
  if (bands_) return *bands_;
  constexpr size_t kSampled = 768;
  std::vector<VectorSketch> sample;
  uint64_t documents = 0;
  Random random(0);
  NK_RETURN_IF_ERROR(ForEachSketch(*this, [&](const SketchedRecord& each) {
    if (++documents <= kSampled) {
      sample.push_back(each.sketch);
    } else if (const uint64_t place = random.Below(documents); place < kSampled) {
      sample[place] = each.sketch;
    }
    return absl::OkStatus();
  }));
  NK_ASSIGN_OR_RETURN(
      bands_, FitSketchBands(plan_.options.join, plan_.lowest_threshold(), documents, sample));
  return *bands_;
}

absl::StatusOr<const Tally*> DedupJob::Totals() const {
  const std::lock_guard lock(mutex_);
  if (totals_) return &*totals_;
  Tally all;
  for (size_t i = 0; i < plan_.partitions; ++i) {
    NK_RETURN_IF_ERROR(
        ForEachSection(PathOf(kVerifyStage, i), kCountsKey, [&](std::string_view bytes) {
          all.MergeEncoded(bytes);
          return absl::OkStatus();
        }));
  }
  return &totals_.emplace(std::move(all));
}

}  // namespace nearkin
