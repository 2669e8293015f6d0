// The stored results of assignments. Call each of these within a transaction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "query/essays/check/result.h"
#include "query/essays/review/decision.h"
#include "server/data/database.h"

namespace nearkin::server {

struct StoredResult {
  int64_t id = 0;
  int64_t assignment = 0;
  // An archived essay has its file's name for its id, and Archive::LabelOf() for its label.
  CheckResult check;
  std::vector<int64_t> files;  // For each of the check's texts; 0 for a library's.
};

// Adds the result of the assignment's files as they are now, and gives them to their students. It
// is kAborted if an archived essay that it matched has been erased since.
absl::Status StoreResult(Database& database, int64_t assignment, CheckResult check);

absl::StatusOr<StoredResult> LoadResult(Database& database, int64_t id);
// Those that hold in it, the oldest first.
absl::StatusOr<std::vector<Decision>> LoadDecisions(Database& database, const StoredResult& stored);
// LoadResult(), with its decisions applied.
absl::StatusOr<StoredResult> LoadReviewed(Database& database, int64_t id);

// Writes the assignment's findings and links anew. `reviewed` is its newest result.
absl::Status SumUp(Database& database, const StoredResult& reviewed);

}  // namespace nearkin::server
