// Finds the documents that may match a query, by the plan's route.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/lsh/bander.h"
#include "query/search/answer.h"
#include "storage/index/snapshot.h"

namespace nearkin {

class PhraseQuery;

// What is known of a document before its text is read.
struct Candidate {
  DocumentNumber number;
  uint32_t shingles;
  int agreements;  // Of its signature with the query's.
};

// One for each thread. The index and the plan must outlive it.
class CandidateFinder {
 public:
  CandidateFinder(const Snapshot& index, const SearchPlan& plan);

  // The candidates in order of number, until the next call. Sets the answer's route and counts.
  // There are none if the route is a scan, which it is rather than go on without a table to give
  // more than `most`.
  absl::StatusOr<std::span<const Candidate>> Find(const Analyzer& text, const ShingleSet& query,
                                                  uint64_t most, Answer& answer);

 private:
  absl::Status FindByBands(Table table, std::span<const uint64_t> keys, Answer& answer);
  absl::Status FindBySample(const ShingleSet& query, SearchPlan::Sample sample, Answer& answer);
  absl::Status FindWithoutTables(const Analyzer& text, uint64_t most, Answer& answer);
  absl::Status FindRecentByPhrases(const PhraseQuery& phrases, uint64_t shared, Answer& answer);
  // Sifts the documents that have at least so many of hits_.
  absl::Status SiftHits(uint64_t least_hits, Answer& answer);
  absl::Status SiftNumbers(Answer& answer);
  absl::Status SiftRange(DocumentNumber first, DocumentNumber end);

  const Snapshot& index_;
  const SearchPlan& plan_;
  Bander minhash_;
  std::optional<Bander> simhash_;
  SignatureReader signatures_;

  SizedSignature query_{};
  std::vector<uint64_t> keys_;
  std::vector<Hit> hits_;
  std::vector<uint64_t> numbers_;
  std::vector<uint64_t> seen_;  // A bit for each document.
  std::vector<uint32_t> counts_;
  std::vector<Candidate> candidates_;
};

}  // namespace nearkin
