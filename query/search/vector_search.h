// Answers queries by vector: a pass over every sketch, and the exact cosine of those that are near.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "core/vectors/dense_vector.h"
#include "core/vectors/hyperplanes.h"
#include "query/search/ranking.h"
#include "storage/index/sketch_pages.h"

namespace nearkin {

// Bands would serve one threshold, and real embeddings fill their buckets unevenly. A pass keeps
// the recall at any threshold. One for each thread; the index and the plan must outlive it.
class VectorSearch {
 public:
  VectorSearch(const Snapshot& index, const SearchPlan& plan);

  // Several queries share a pass, so `answer` is complete only after Finish(), and must last until
  // then.
  absl::Status Ask(std::span<const float> vector, Answer& answer);
  absl::Status Finish();

 private:
  struct Query {
    DenseVector vector;
    Answer& answer;
    Ranking ranking;
    SketchFilter filter;  // For the ranking's bar.
    VectorSketch sketch;
    std::vector<uint64_t> candidates;  // The distance of each one's sketch, above its number.
  };

  absl::Status SearchCommitted(std::span<Query> queries);
  absl::Status SearchRecent(std::span<Query> queries);
  absl::Status AddCandidate(Query& query, DocumentNumber number, const VectorSketch& sketch);
  // Compares the candidates so far, nearest first, which raises the bar for the rest.
  absl::Status Verify(Query& query);
  absl::Status Compare(Query& query, DocumentNumber number);
  SketchFilter FilterFor(double bar);

  const Snapshot& index_;
  const SearchPlan& plan_;
  VectorSketcher sketcher_;
  SignatureReader signatures_;
  DocumentReader documents_;
  DenseVector stored_;
  absl::flat_hash_map<double, SketchFilter> filters_;
  std::vector<Query> waiting_;
};

}  // namespace nearkin
