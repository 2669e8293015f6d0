// Compares a query with its candidates exactly, and reads as few of their texts as it can.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/sketch/marks.h"
#include "query/search/candidates.h"
#include "query/search/ranking.h"
#include "storage/index/crowd_reader.h"

namespace nearkin {

// One for each thread. The index and the plan must outlive it.
class Verifier {
 public:
  Verifier(const Snapshot& index, const SearchPlan& plan);

  // `query` is of `text`. Offers the ranking every candidate that it could want, and gives how many
  // were compared. Gives up, with nothing, rather than compare more than `most`.
  absl::StatusOr<std::optional<uint64_t>> Verify(std::string_view text, const ShingleSet& query,
                                                 std::span<const Candidate> candidates,
                                                 uint64_t most, Ranking& ranking);

 private:
  struct Task;

  double Compare(const ShingleSet& query, std::string_view text);
  // The positions, ascending, of the candidates that look best.
  void ChooseLikeliest(std::span<const Candidate> candidates);
  // The similarity of sets that share so many shingles, or as many as they can.
  double SimilarityAt(uint64_t shared, uint64_t query_shingles, uint64_t shingles) const;
  absl::Status VerifyOne(const Candidate& candidate, Task& task);

  const Snapshot& index_;
  const SearchPlan& plan_;
  Analyzer analyzer_;
  DocumentReader documents_;
  CrowdReader crowds_;
  ShingleSet document_;
  MarkTable marks_;
  std::vector<uint64_t> likeliest_;
};

}  // namespace nearkin
