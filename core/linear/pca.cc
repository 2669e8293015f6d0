#include "core/linear/pca.h"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "core/base/hash.h"

namespace nearkin {
namespace {

constexpr int kIterations = 5;
// Spare directions make the wanted ones converge sooner.
constexpr size_t kSpareDirections = 8;
// Rows are summed in this many fixed shares, so that rounding does not follow the thread count.
constexpr size_t kShares = 16;
// Rows that stay in the cache between their two products.
constexpr size_t kTileRows = 64;

// Of a' * b, which must be symmetric: the eigenvalues, largest first, and a column for each.
std::pair<std::vector<double>, Eigen::MatrixXd> Eigenpairs(const Matrix& a, const Matrix& b) {
  const auto size = static_cast<Eigen::Index>(a.columns());
  Eigen::MatrixXd negated = Eigen::MatrixXd::Zero(size, size);
  for (size_t row = 0; row < a.rows(); ++row) {
    for (Eigen::Index j = 0; j < size; ++j) {
      // The solver reads only the lower triangle, and sorts upwards.
      for (Eigen::Index i = j; i < size; ++i) negated(i, j) -= double{a[row][i]} * b[row][j];
    }
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(negated);
  std::vector<double> values(size);
  for (Eigen::Index i = 0; i < size; ++i) values[i] = std::max(0.0, -solver.eigenvalues()[i]);
  return {values, solver.eigenvectors()};
}

// basis * rotation, with a column for each of `scales`.
Matrix Rotate(const Matrix& basis, const Eigen::MatrixXd& rotation,
              const std::vector<double>& scales) {
  Matrix rotated(basis.rows(), scales.size());
  for (size_t row = 0; row < basis.rows(); ++row) {
    for (Eigen::Index j = 0; j < std::ssize(scales); ++j) {
      double sum = 0;
      for (Eigen::Index i = 0; i < rotation.rows(); ++i) sum += basis[row][i] * rotation(i, j);
      rotated[row][j] = static_cast<float>(sum * scales[j]);
    }
  }
  return rotated;
}

// Orthonormal columns with the same span, then zero columns for what is only rounding.
Matrix Orthonormalize(const Matrix& columns) {
  auto [scales, rotation] = Eigenpairs(columns, columns);
  const double negligible = scales[0] * 1e-11;
  for (double& scale : scales) scale = scale > negligible ? 1 / std::sqrt(scale) : 0;
  return Rotate(columns, rotation, scales);
}

// The scatter matrix of the points about their mean, times `basis`.
absl::StatusOr<Matrix> ApplyScatter(const Matrix& points, std::span<const float> negated_mean,
                                    const Matrix& basis, Workers& workers) {
  const size_t tiles = (points.rows() + kTileRows - 1) / kTileRows;
  std::vector<Matrix> sums(std::min(tiles, kShares));
  NK_RETURN_IF_ERROR(workers.ForEach(sums.size(), [&](size_t share, int) {
    sums[share] = Matrix(basis.rows(), basis.columns());
    Matrix centred(kTileRows, points.columns());
    for (size_t tile = share; tile < tiles; tile += kShares) {
      const size_t count = std::min(kTileRows, points.rows() - tile * kTileRows);
      for (size_t i = 0; i < count; ++i) {
        std::ranges::copy(points[tile * kTileRows + i], centred[i].begin());
        AddTo(negated_mean, centred[i]);
      }
      const MatrixView rows = MatrixView::Rows(centred, 0, count);
      Matrix coordinates(count, basis.columns());
      MultiplyAdd(rows, basis, coordinates);
      MultiplyAdd(rows.Transposed(), coordinates, sums[share]);
    }
    return absl::OkStatus();
  }));
  for (size_t share = 1; share < sums.size(); ++share) {
    for (size_t row = 0; row < basis.rows(); ++row) AddTo(sums[share][row], sums[0][row]);
  }
  return std::move(sums[0]);
}

std::vector<float> NegatedMean(const Matrix& points) {
  std::vector<double> sums(points.columns());
  for (size_t row = 0; row < points.rows(); ++row) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i] -= points[row][i];
  }
  for (double& sum : sums) sum /= static_cast<double>(points.rows());
  return {sums.begin(), sums.end()};
}

}  // namespace

absl::StatusOr<Pca> Pca::Fit(const Matrix& points, size_t components, uint64_t seed,
                             Workers& workers) {
  const std::vector<float> negated_mean = NegatedMean(points);
  // Columns up to the padding cost nothing more.
  const size_t directions = Matrix(0, components + kSpareDirections).stride();
  Matrix image(points.columns(), directions);
  Random random(seed);
  for (size_t row = 0; row < image.rows(); ++row) {
    for (float& value : image[row]) value = static_cast<float>(random.Uniform() - 0.5);
  }
  Matrix basis;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    basis = Orthonormalize(image);
    NK_ASSIGN_OR_RETURN(image, ApplyScatter(points, negated_mean, basis, workers));
  }

  Pca pca;
  pca.axes_ = Rotate(basis, Eigenpairs(basis, image).second, std::vector<double>(components, 1));
  pca.origin_ = Matrix(1, components);
  MultiplyAdd({negated_mean.data(), 1, negated_mean.size(), 0, 1}, pca.axes_, pca.origin_);
  return pca;
}

Matrix Pca::Transform(const MatrixView& points) const {
  Matrix coordinates(points.rows, axes_.columns());
  MultiplyAdd(points, axes_, coordinates);
  for (size_t row = 0; row < points.rows; ++row) AddTo(origin_[0], coordinates[row]);
  return coordinates;
}

}  // namespace nearkin
