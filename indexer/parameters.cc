#include "indexer/parameters.h"

#include <utility>

#include "core/lsh/bander.h"
#include "core/lsh/tuner.h"
#include "core/vectors/dense_vector.h"
#include "core/vectors/hyperplanes.h"
#include "indexer/meaning.h"

namespace nearkin {
namespace {

Families FamiliesOf(const IndexParameters& parameters) {
  if (parameters.simhash.empty()) return Families::kMinHash;
  return parameters.minhash.empty() ? Families::kSimHash : Families::kBoth;
}

std::string Shown(Families families) {
  if (families == Families::kBoth) return "both";
  return std::string(Name(families == Families::kMinHash ? Family::kMinHash : Family::kSimHash));
}
std::string Shown(Metric metric) { return std::string(Name(metric)); }
std::string Shown(Weights weights) { return std::string(Name(weights)); }
std::string Shown(bool on) { return on ? "on" : "off"; }
template <typename T>
std::string Shown(T number) {
  return number == 0 ? "none" : fmt::format("{}", number);
}

absl::StatusOr<Bands> Tune(Family family, const IndexParameters& parameters, Bands given) {
  // MinHash ignores counts; beside SimHash it is there for the binary measures.
  const Measure measure = {parameters.measure.metric, family == Family::kMinHash
                                                          ? Weights::kBinary
                                                          : parameters.measure.weights};
  return CheapestBands(family, *OwnSimilarity(family, measure, parameters.threshold),
                       parameters.recall, kIndexWorkload, given);
}

absl::Status CheckDimensions(const IndexOptions& request, const IndexParameters& stored) {
  if (!request.dimensions || std::cmp_equal(*request.dimensions, stored.dimensions))
    return absl::OkStatus();
  return BadRequest("the index has `dimensions` {}, not {}. Other vectors need another index.",
                    Shown(stored.dimensions), *request.dimensions);
}

absl::Status CheckForVectors(const IndexOptions& request) {
  if (request.metric.value_or(Metric::kCosine) == Metric::kCosine && !request.weights &&
      !request.families && !request.r && !request.t) {
    return absl::OkStatus();
  }
  return BadRequest(
      "an index of vectors compares by cosine, and without bands. Leave out `metric`, `weights`, "
      "`hash`, `r` and `t`.");
}

// Its texts have the tables that an index of words has by default.
absl::StatusOr<IndexParameters> NewForVectors(const IndexOptions& request) {
  if (*request.dimensions < 1) return BadRequest("`dimensions` must be 1 or more.");
  NK_RETURN_IF_ERROR(Hyperplanes::Check(*request.dimensions));
  NK_ASSIGN_OR_RETURN(IndexParameters chosen, ChooseParameters({}));
  chosen.measure.metric = Metric::kCosine;
  chosen.threshold = kDefaultVectorThreshold;
  chosen.dimensions = *request.dimensions;
  chosen.vector_field = request.vector_field;
  return ChooseParameters(request, &chosen);
}

absl::Status ChooseMeaning(const IndexOptions& request, IndexParameters& chosen) {
  if (!request.meaning || (!*request.meaning && chosen.model.empty())) return absl::OkStatus();
  if (!chosen.vector_field.empty())
    return BadRequest("an index has either its records' own vectors or `meaning`, and not both.");
  chosen.model.clear();
  chosen.dimensions = 0;
  if (!*request.meaning) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const Encoder encoder, request.model.Get());
  chosen.model = encoder.fingerprint();
  chosen.dimensions = encoder.dimensions();
  return absl::OkStatus();
}

absl::Status CheckMeaning(const IndexOptions& request, const IndexParameters& stored) {
  if (!request.meaning.value_or(false)) return absl::OkStatus();
  return stored.model.empty() ? HasNoMeaning() : EncoderFor(stored, request.model).status();
}

}  // namespace

absl::Status HasNoMeaning() {
  return BadRequest(
      "the index was made without `meaning`. Encode its texts once with `nearkin retune "
      "--meaning`.");
}

absl::StatusOr<IndexParameters> ChooseParameters(const IndexOptions& request,
                                                 const IndexParameters* base) {
  if (base == nullptr && request.dimensions) return NewForVectors(request);
  IndexParameters chosen = {
      .threshold = kDefaultIndexThreshold, .recall = kDefaultRecall, .seed = kDefaultSeed};
  if (base != nullptr) chosen = *base;
  NK_RETURN_IF_ERROR(CheckDimensions(request, chosen));
  NK_RETURN_IF_ERROR(ChooseMeaning(request, chosen));
  chosen.text.shingle = request.shingle.value_or(chosen.text.shingle);
  chosen.text.chars = request.chars.value_or(request.shingle ? 0 : chosen.text.chars);
  chosen.text.symbols = request.symbols.value_or(chosen.text.symbols);
  chosen.measure.weights = request.weights.value_or(chosen.measure.weights);
  const bool counted = chosen.measure.weights == Weights::kCount;
  chosen.measure.metric =
      request.metric.value_or(counted ? Metric::kCosine : chosen.measure.metric);
  chosen.threshold = request.threshold.value_or(chosen.threshold);
  chosen.recall = request.recall.value_or(chosen.recall);
  chosen.seed = request.seed.value_or(chosen.seed);
  chosen.unicode_version = UnicodeVersion();
  chosen.canary = AnalyzerCanary();
  NK_RETURN_IF_ERROR(Validate(chosen.measure, chosen.threshold));
  if (!chosen.vector_field.empty()) {
    NK_RETURN_IF_ERROR(CheckForVectors(request));
    NK_RETURN_IF_ERROR(ValidateRecall(chosen.recall));
    return chosen;
  }
  if (chosen.measure.metric == Metric::kContainment) {
    return BadRequest(
        "bands cannot be tuned for containment. Leave `metric` out here: every index "
        "answers `query --metric containment`.");
  }
  if (base != nullptr && !request.metric && !request.weights && !request.threshold &&
      !request.recall && !request.families && !request.r && !request.t) {
    return chosen;
  }

  Families families = FamiliesOf(chosen);
  if (counted && families == Families::kMinHash) families = Families::kSimHash;
  families = request.families.value_or(families);
  if (counted && families == Families::kMinHash) {
    return BadRequest("MinHash ignores counts. With `weights=count`, use `hash=simhash` or both.");
  }
  const Bands given = {request.r.value_or(0), request.t.value_or(0)};
  chosen.minhash = chosen.simhash = {};
  if (families != Families::kSimHash) {
    NK_ASSIGN_OR_RETURN(chosen.minhash, Tune(Family::kMinHash, chosen, given));
  }
  if (families != Families::kMinHash) {
    NK_ASSIGN_OR_RETURN(chosen.simhash, Tune(Family::kSimHash, chosen, given));
  }
  return chosen;
}

absl::Status CheckAgrees(const IndexOptions& request, const IndexParameters& stored) {
  absl::Status status = CheckDimensions(request, stored);
  status.Update(CheckMeaning(request, stored));
  const auto check = [&](std::string_view option, const auto& asked, const auto& has) {
    if (!asked || *asked == has) return;
    status.Update(
        BadRequest("the index has {0} {1}, not {2}. Leave {0} out, or change the index "
                   "with `nearkin retune`.",
                   option, Shown(has), Shown(*asked)));
  };
  check("`shingle`", request.shingle, stored.text.chars > 0 ? 0 : stored.text.shingle);
  check("`chars`", request.chars, stored.text.chars);
  check("`symbols`", request.symbols, stored.text.symbols);
  check("`metric`", request.metric, stored.measure.metric);
  check("`weights`", request.weights, stored.measure.weights);
  check("`threshold`", request.threshold, stored.threshold);
  check("`recall`", request.recall, stored.recall);
  check("`hash`", request.families, FamiliesOf(stored));
  for (const Bands bands : {stored.minhash, stored.simhash}) {
    if (bands.empty()) continue;
    check("`r`", request.r, bands.r);
    check("`t`", request.t, bands.t);
  }
  check("`seed`", request.seed, stored.seed);
  return status;
}

}  // namespace nearkin
