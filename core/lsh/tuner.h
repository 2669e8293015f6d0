// Chooses r and t.
#pragma once

#include "core/base/status.h"
#include "core/lsh/curve.h"

namespace nearkin {

inline constexpr double kDefaultRecall = 0.999;
inline constexpr int kMaxRows = 64;
inline constexpr int kMaxBands = 10000;
// The share of the allowed misses that finding candidates may spend. Signatures get the rest.
inline constexpr double kCandidateMissShare = 0.9;

// What the parts of a job cost, in nanoseconds. Only the ratios matter.
struct Workload {
  double hash;       // One hash of a document of usual length.
  double table;      // Storing and looking up one band key.
  double candidate;  // Rejecting one false candidate.
};
// In an index, signatures reject most false candidates. In a self-join each is read again.
inline constexpr Workload kIndexWorkload = {.hash = 10, .table = 100, .candidate = 3000};
inline constexpr Workload kJoinWorkload = {.hash = 10, .table = 60, .candidate = 15000};

absl::Status ValidateRecall(double recall);

// The cheapest bands that find a pair at `similarity` (the family's own) with probability `recall`,
// counting hashing, tables and false candidates. An r or t in `given` that is not 0 is kept.
absl::StatusOr<Bands> CheapestBands(Family family, double similarity, double recall,
                                    const Workload& workload, Bands given = {});

// The fewest tables that find a pair at `near` with probability at least `recall`, and one at `far`
// with probability at most `false_positive`.
absl::StatusOr<Bands> FewestBands(Family family, double near, double far, double recall,
                                  double false_positive);

}  // namespace nearkin
