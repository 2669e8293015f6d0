// Principal component analysis.
#pragma once

#include <cstdint>
#include <vector>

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

  // Along each axis, largest first.
  const std::vector<double>& variances() const { return variances_; }

  // A row of coordinates for each row of `points`.
  Matrix Transform(const MatrixView& points) const;

 private:
  Matrix axes_;    // A column each.
  Matrix origin_;  // The coordinates of zero.
  std::vector<double> variances_;
};

}  // namespace nearkin
