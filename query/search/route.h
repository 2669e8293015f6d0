// Chooses how to find a query's candidates so that the promised recall holds, whatever the index
// was tuned for.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/sketch/signature.h"
#include "indexer/record_fields.h"
#include "storage/index/manifest.h"
#include "storage/index/record.h"

namespace nearkin {

class LazyModel;

// What is absent is what the index was tuned for.
struct SearchOptions {
  std::optional<Metric> metric;
  std::optional<Weights> weights;
  std::optional<double> threshold;
  std::optional<double> recall;
  std::optional<std::string> label;  // Match only documents with this label.
  uint64_t top = 10;                 // 0 is all.
  // If set, the documents that never match. It may be called from several threads.
  std::function<bool(DocumentNumber)> skip;
  std::vector<std::string> where;  // Conditions on the fields, as FieldFilter takes them.
  // Compare vectors, in an index of words that has them too. An index of its records' own vectors
  // compares them anyway, unless `metric` or `weights` is one that only texts have.
  bool by_vector = false;
  // For that, makes the vector of a query that has only a text. It must outlive the search.
  const LazyModel* model = nullptr;
};

// Those for a text are in order, from the fastest to the slowest.
enum class Route {
  kMinHash,     // Band lookups.
  kSimHash,     // Likewise.
  kPassages,    // Lookups of a sample of the query's shingles.
  kPhrases,     // A few bits of every phrase filter.
  kSignatures,  // A pass over every signature.
  kScan,        // A pass over every text.
  kSketches,    // For a vector: a pass over every sketch.
};

std::string_view Name(Route route);

// The decisions that follow from a request and an index. Thread-safe.
class SearchPlan {
 public:
  // A document is a candidate when it holds `least_hits` of the shingles sampled at `rate`.
  struct Sample {
    double rate;
    uint64_t least_hits;
  };

  static absl::StatusOr<SearchPlan> Make(const IndexParameters& index,
                                         const SearchOptions& request);

  const SearchOptions& request() const { return request_; }
  Measure measure() const { return measure_; }
  double threshold() const { return threshold_; }
  bool by_vector() const { return by_vector_; }
  // The chance that a match at the threshold may have of being no candidate.
  double candidate_miss() const { return candidate_miss_; }

  // The family whose bands keep the recall, if one does.
  std::optional<Family> family() const { return family_; }
  // The fewest shingles that a match shares with a query of so many.
  uint64_t LeastShared(uint64_t shingles) const;
  // Without bands, how to sample a query of so many shingles; nothing if it is too short.
  std::optional<Sample> SampleFor(uint64_t shingles) const;
  // Whether signatures say anything about the measure.
  bool uses_signatures() const { return measure_.weights == Weights::kBinary; }
  // Whether they alone turn away nearly every unrelated document.
  bool signatures_suffice() const;
  // Sets of these sizes that share fewer shingles are below that similarity.
  double SharedAt(double similarity, uint64_t query_shingles, uint64_t shingles) const;
  // False if the sizes of two sets, or the agreements of their signatures, rule out that
  // similarity. A document of no shingles is a removed one.
  bool MayReach(double similarity, uint64_t query_shingles, uint64_t shingles,
                int agreements) const;
  // Takes the fields as a record stores them.
  bool Covers(std::string_view label, std::string_view fields) const {
    return (!request_.label || label == *request_.label) && where_.Passes(fields);
  }

 private:
  SearchPlan() = default;

  SearchOptions request_;
  FieldFilter where_;
  Measure measure_;
  bool by_vector_ = false;
  double threshold_ = 0;
  double candidate_miss_ = 0;
  std::optional<Family> family_;
  std::optional<SignatureFilter> filter_;
};

}  // namespace nearkin
