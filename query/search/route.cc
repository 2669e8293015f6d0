#include "query/search/route.h"

#include <algorithm>
#include <cmath>

#include "core/embed/whole_texts.h"
#include "core/lsh/tuner.h"
#include "core/text/fingerprints.h"
#include "indexer/parameters.h"

namespace nearkin {
namespace {

// Rounding must never work against a pair exactly at the threshold.
constexpr double kSlack = 1 - 1e-9;
// A true match is expected to hold this many sampled shingles: enough that requiring about half of
// them turns away documents that share only stock phrases.
constexpr double kExpectedHits = 48;

absl::StatusOr<bool> AsksByVector(const IndexParameters& index, const SearchOptions& request) {
  const bool of_texts =
      request.weights || request.metric.value_or(Metric::kCosine) != Metric::kCosine;
  if (!request.by_vector) return !index.vector_field.empty() && !of_texts;
  if (index.dimensions == 0) return HasNoMeaning();
  if (of_texts)
    return BadRequest("vectors are compared by cosine. Leave out `metric` and `weights`.");
  return true;
}

// An index's own threshold is for its vectors or for its texts, and not for both.
double DefaultThreshold(const IndexParameters& index, bool by_vector) {
  if (by_vector == !index.vector_field.empty()) return index.threshold;
  return by_vector ? kDefaultMeaningThreshold : kDefaultIndexThreshold;
}

}  // namespace

std::string_view Name(Route route) {
  constexpr std::string_view kNames[] = {"minhash",    "simhash", "passages", "phrases",
                                         "signatures", "scan",    "sketches"};
  return kNames[static_cast<int>(route)];
}

absl::StatusOr<SearchPlan> SearchPlan::Make(const IndexParameters& index,
                                            const SearchOptions& request) {
  SearchPlan plan;
  plan.request_ = request;
  NK_ASSIGN_OR_RETURN(plan.where_, FieldFilter::Parse(request.where));
  Measure& measure = plan.measure_;
  measure.metric = request.metric.value_or(
      request.weights == Weights::kCount ? Metric::kCosine : index.measure.metric);
  measure.weights = request.weights.value_or(
      measure.metric == index.measure.metric ? index.measure.weights : Weights::kBinary);
  NK_ASSIGN_OR_RETURN(plan.by_vector_, AsksByVector(index, request));
  if (plan.by_vector_) measure = {Metric::kCosine};
  plan.threshold_ = request.threshold.value_or(DefaultThreshold(index, plan.by_vector_));
  const double recall = request.recall.value_or(index.recall);
  NK_RETURN_IF_ERROR(Validate(measure, plan.threshold_));
  NK_RETURN_IF_ERROR(ValidateRecall(recall));
  if (plan.by_vector_) {
    plan.candidate_miss_ = 1 - recall;
    return plan;
  }

  plan.candidate_miss_ = kCandidateMissShare * (1 - recall);
  for (const Family family : {Family::kMinHash, Family::kSimHash}) {
    const std::optional<double> own = OwnSimilarity(family, measure, plan.threshold_);
    if (!own || (family == Family::kSimHash && measure.weights != index.measure.weights)) continue;
    const double miss =
        1 - CandidateProbability(index.bands(family), CollisionProbability(family, *own));
    if (miss > 1 - recall) continue;
    plan.family_ = family;
    plan.candidate_miss_ = miss;
    break;
  }
  plan.filter_.emplace(1 - recall - plan.candidate_miss_);
  return plan;
}

uint64_t SearchPlan::LeastShared(uint64_t shingles) const {
  return static_cast<uint64_t>(std::ceil(LeastSharedShare(measure_.metric, threshold_) *
                                         static_cast<double>(shingles) * kSlack));
}

std::optional<SearchPlan::Sample> SearchPlan::SampleFor(uint64_t shingles) const {
  if (!uses_signatures()) return std::nullopt;
  const uint64_t shared = LeastShared(shingles);
  const double rate = std::min(kSampleRate, kExpectedHits / static_cast<double>(shared));
  const uint64_t least_hits = SureSuccesses(shared, rate, candidate_miss_);
  return least_hits > 0 ? std::optional(Sample{rate, least_hits}) : std::nullopt;
}

bool SearchPlan::signatures_suffice() const {
  const std::optional<double> jaccard = OwnSimilarity(Family::kMinHash, measure_, threshold_);
  return jaccard && !filter_->Passes(Signature::kRareAgreements - 1, *jaccard);
}

double SearchPlan::SharedAt(double similarity, uint64_t query_shingles, uint64_t shingles) const {
  const auto a = static_cast<double>(query_shingles);
  const auto b = static_cast<double>(shingles);
  const double least = similarity * kSlack;
  if (measure_.metric == Metric::kJaccard) return least * (a + b) / (1 + least);
  return least * (measure_.metric == Metric::kCosine ? std::sqrt(a * b) : a);
}

bool SearchPlan::MayReach(double similarity, uint64_t query_shingles, uint64_t shingles,
                          int agreements) const {
  if (!uses_signatures()) return true;
  const auto a = static_cast<double>(query_shingles);
  const auto b = static_cast<double>(shingles);
  const double least = similarity * kSlack;
  if (measure_.metric == Metric::kJaccard)
    return filter_->Passes(agreements, least) && b > 0 && least * std::max(a, b) <= std::min(a, b);
  const double shared = SharedAt(similarity, query_shingles, shingles);
  return b > 0 && shared <= std::min(a, b) &&
         filter_->Passes(agreements, shared / (a + b - shared));
}

}  // namespace nearkin
