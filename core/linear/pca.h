// Principal component analysis.
#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/base/workers.h"
#include "core/linear/matrix.h"

namespace nearkin {

// The directions in which points vary most, by subspace iteration (Halko, Martinsson and Tropp,
// 2011). Exact when the points lie in a subspace of `components` dimensions.
class Pca {
 public:
  // Each row is a point, and there is at least one. Components that the points lack are zero.
  static absl::StatusOr<Pca> Fit(const Matrix& points, size_t components, uint64_t seed,
                                 Workers& workers);

  // A row of coordinates for each row of `points`, along the widest axis first.
  Matrix Transform(const MatrixView& points) const;

 private:
  Matrix axes_;    // A column each.
  Matrix origin_;  // The coordinates of zero.
};

}  // namespace nearkin
