#include "query/corpus/dedup/plan.h"

#include <algorithm>
#include <bit>
#include <span>

#include "core/embed/whole_texts.h"
#include "query/corpus/dedup/fit_bands.h"
#include "query/corpus/dedup/particulars.h"

namespace nearkin {
namespace {

constexpr uint64_t kMiB = 1 << 20;
// Every later task opens a file of each earlier one, so there may not be too many.
constexpr uint64_t kMostPartitions = 4096;
constexpr double kDryRunThresholds[] = {0.6, 0.7, 0.8, 0.9, 0.95, 1};
constexpr double kDryRunMeaningThresholds[] = {0.8, 0.85, 0.9, 0.95, 0.99};
constexpr double kDryRunVectorThresholds[] = {0.9, 0.95, 0.98, 0.99, 1};

absl::Status CheckVectorOptions(const JoinOptions& join) {
  const std::string_view word_option = join.identical                            ? "identical"
                                       : !join.templates.empty()                 ? "template"
                                       : join.measure.weights == Weights::kCount ? "weights=count"
                                       : join.measure.metric == Metric::kContainment
                                           ? "metric=containment"
                                       : join.family == Family::kMinHash ? "hash=minhash"
                                                                         : "";
  if (word_option.empty()) return absl::OkStatus();
  return BadRequest("`{}` compares texts, and `{}` compares vectors. Leave one out.", word_option,
                    join.embedder ? "meaning" : "vector_field");
}

absl::Status ChooseMeasure(Plan& plan) {
  JoinOptions& join = plan.options.join;
  const bool vectors = plan.dimensions > 0;
  if (vectors) NK_RETURN_IF_ERROR(CheckVectorOptions(join));
  const bool counted = join.measure.weights == Weights::kCount;
  if ((counted || vectors) && join.measure.metric == Metric::kJaccard)
    join.measure.metric = Metric::kCosine;
  const bool contained = join.measure.metric == Metric::kContainment;
  if (!join.threshold) {
    join.threshold = plan.pairs && join.embedder ? kDefaultMeaningThreshold
                     : plan.pairs && contained
                         ? kDefaultContainmentThreshold
                         : DuplicateThreshold(BasisOf(join, vectors), join.measure.metric);
  }
  if (join.identical) join.threshold = 1;
  NK_RETURN_IF_ERROR(Validate(join.measure, *join.threshold));
  NK_RETURN_IF_ERROR(ValidateRecall(join.recall));
  plan.family = join.family.value_or(counted || vectors ? Family::kSimHash : Family::kMinHash);
  if (counted && plan.family == Family::kMinHash) {
    return BadRequest("MinHash ignores counts. With `weights=count`, use `hash=simhash`.");
  }
  if (join.identical && contained)
    return BadRequest("`identical` compares whole texts. Leave out either it or `metric`.");

  KeepOrder::By& keep = plan.options.keep.by;
  plan.largest_first = contained && keep != KeepOrder::By::kFirst;
  if (keep == KeepOrder::By::kAuto && !plan.largest_first) keep = KeepOrder::By::kFirst;

  plan.thresholds = {*join.threshold};
  if (!plan.options.dry_run || join.identical) return absl::OkStatus();
  using Thresholds = std::span<const double>;
  for (const double other : join.embedder ? Thresholds(kDryRunMeaningThresholds)
                            : vectors     ? Thresholds(kDryRunVectorThresholds)
                                          : Thresholds(kDryRunThresholds)) {
    if (other != join.threshold) plan.thresholds.push_back(other);
  }
  return absl::OkStatus();
}

absl::Status ChooseLink(Plan& plan, const Corpus& corpus, const TemplateShingles& left_out) {
  JoinOptions& join = plan.options.join;
  if (join.identical || join.exhaustive) return absl::OkStatus();
  if (plan.dimensions > 0) {
    plan.link = Plan::Link::kVectorSketches;
    return absl::OkStatus();
  }
  if (join.measure.metric == Metric::kContainment) {
    plan.link = Plan::Link::kRareShingles;
    if (!join.family && join.r == 0 && join.t == 0) return absl::OkStatus();
    return BadRequest("`metric=containment` uses no bands. Leave out `hash`, `r` and `t`.");
  }
  const double lowest = plan.lowest_threshold();
  const absl::StatusOr<Bands> bands =
      CheapestBands(plan.family, *OwnSimilarity(plan.family, join.measure, lowest), join.recall,
                    kJoinWorkload, {join.r, join.t});
  if (!bands.ok() && (join.r > 0 || join.t > 0)) return bands.status();
  // No bands reach so low a threshold, and the exhaustive search does.
  join.exhaustive = !bands.ok();
  if (join.exhaustive) return absl::OkStatus();
  plan.link = Plan::Link::kBands;
  plan.bands = join.r > 0 || join.t > 0
                   ? *bands
                   : FitBands(plan.family, *bands, lowest, join, corpus, left_out);
  return absl::OkStatus();
}

size_t CountPartitions(const Plan& plan, const Corpus& corpus) {
  // A partition is sized for the usual twenty bands. SimHash can have hundreds, and containment has
  // a key for each word.
  const uint64_t total =
      corpus.bytes * (plan.link == Plan::Link::kRareShingles ? 4 : std::max(1, plan.bands.t / 20));
  // The bands of vectors are shared out among the partitions, and are work at any size.
  const uint64_t least = plan.link == Plan::Link::kVectorSketches ? 8 : 1;
  return std::bit_ceil(std::clamp<uint64_t>(
      std::max(std::min<uint64_t>(total / (8 * kMiB), 64), total / (32 * kMiB)), least,
      kMostPartitions));
}

}  // namespace

absl::StatusOr<Plan> Plan::Make(DedupOptions options, bool pairs, const Corpus& corpus,
                                const TemplateShingles& left_out) {
  const Embedder* const embedder = options.join.embedder.get();
  Plan plan = {
      .options = std::move(options),
      .pairs = pairs,
      .dimensions = embedder != nullptr ? embedder->dimensions() : corpus.input.dimensions};
  NK_RETURN_IF_ERROR(ChooseMeasure(plan));
  NK_RETURN_IF_ERROR(ChooseLink(plan, corpus, left_out));
  plan.partitions = CountPartitions(plan, corpus);
  return plan;
}

}  // namespace nearkin
