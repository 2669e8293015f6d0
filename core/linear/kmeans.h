// k-means clustering.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/base/workers.h"
#include "core/linear/matrix.h"

namespace nearkin {

struct Clustering {
  // Largest cluster first. Fewer than k if the points have fewer distinct values.
  Matrix centres;
  std::vector<uint32_t> labels;  // Each point's nearest centre.
  double cost = 0;               // The sum of the squared distances to them.
};

// The cheapest of `restarts` runs of Lloyd's algorithm, each seeded by k-means++ (Arthur and
// Vassilvitskii, 2007). Each row is a point. `points`, `k` and `restarts` are at least 1.
absl::StatusOr<Clustering> KMeans(const Matrix& points, size_t k, int restarts, uint64_t seed,
                                  Workers& workers);

// The nearest row of `centres` to each row of `points`.
std::vector<uint32_t> NearestCentres(const Matrix& points, const Matrix& centres);

}  // namespace nearkin
