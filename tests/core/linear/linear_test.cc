#include <cmath>

#include "core/linear/kmeans.h"
#include "core/linear/pca.h"
#include "core/sketch/projection.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

Matrix RandomMatrix(Random& random, size_t rows, size_t columns) {
  Matrix matrix(rows, columns);
  for (size_t row = 0; row < rows; ++row) {
    for (float& value : matrix[row]) value = static_cast<float>(2 * random.Uniform() - 1);
  }
  return matrix;
}

MatrixView All(const Matrix& matrix) { return MatrixView::Rows(matrix, 0, matrix.rows()); }

double MeanSquare(const Matrix& matrix, size_t column) {
  double sum = 0;
  for (size_t row = 0; row < matrix.rows(); ++row) sum += matrix[row][column] * matrix[row][column];
  return sum / static_cast<double>(matrix.rows());
}

// The k-means cost of a partition, by way of the distances within each part.
double Cost(const Matrix& points, const std::vector<uint32_t>& labels) {
  double cost = 0;
  for (size_t i = 0; i < points.rows(); ++i) {
    const auto size = static_cast<double>(std::ranges::count(labels, labels[i]));
    for (size_t j = 0; j < i; ++j) {
      if (labels[i] == labels[j]) cost += SquaredDistance(points[i], points[j]) / size;
    }
  }
  return cost;
}

TEST(Matrix, EveryTargetEqualsThePlainDefinition) {
  Random random(1);
  const Matrix left = RandomMatrix(random, 7, 19);
  const Matrix right = RandomMatrix(random, 7, 21);
  OnEveryTarget([&] {
    Matrix sum(19, 21);
    MultiplyAdd(All(left).Transposed(), right, sum);
    for (size_t i = 0; i < 19; ++i) {
      AddTo(right[0], sum[i]);
      double squares = 0;
      for (size_t j = 0; j < 21; ++j) {
        double product = 0;
        for (size_t p = 0; p < 7; ++p) product += left[p][i] * right[p][j];
        ASSERT_NEAR(sum[i][j], product + right[0][j], 1e-5);
        squares += product * product;
      }
      EXPECT_NEAR(SquaredDistance(sum[i], right[0]), squares, 1e-4);
      EXPECT_EQ(IndexOfLeast(sum[i]), std::ranges::min_element(sum[i]) - sum[i].begin());
    }
  });
}

TEST(Projection, KeepsDistancesAndClusteringCostWithinEpsilon) {
  constexpr size_t kPoints = 60;
  constexpr size_t kWords = 500;
  std::vector<uint64_t> names(kWords);
  for (size_t i = 0; i < kWords; ++i) names[i] = Mix(i);
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const double epsilon = 0.15 * static_cast<double>(1 + seed % 3);
    const Projection projection(kPoints, epsilon, seed);
    // From one word, the hardest case for a sparse projection, to over a hundred.
    Matrix points(kPoints, kWords);
    Matrix images(kPoints, projection.dimensions());
    std::vector<uint32_t> labels;
    for (size_t i = 0; i < kPoints; ++i) {
      points[i][i] = 1;
      for (size_t n = i * i / 25; n > 0; --n) points[i][kPoints + random.Below(400)] += 0.1F;
      projection.Project(names, points[i], images[i]);
      labels.push_back(random.Below(4));
      for (size_t j = 0; j < i; ++j) {
        ASSERT_NEAR(SquaredDistance(images[i], images[j]) / SquaredDistance(points[i], points[j]),
                    1, epsilon);
      }
    }
    EXPECT_NEAR(Cost(images, labels) / Cost(points, labels), 1, epsilon);
    Workers workers(1);
    const Clustering found = Must(KMeans(images, 4, 2, seed, workers));
    EXPECT_NEAR(found.cost / Cost(points, found.labels), 1, epsilon);
  }
}

TEST(Pca, IsExactOnPointsInASubspace) {
  Workers workers(2);
  for (const size_t rank : {1, 2, 5}) {
    Random random(rank);
    Matrix points(150, 90);
    MultiplyAdd(All(RandomMatrix(random, 150, rank)), RandomMatrix(random, rank, 90), points);
    const Matrix offset = RandomMatrix(random, 1, 90);
    for (size_t i = 0; i < points.rows(); ++i) AddTo(offset[0], points[i]);
    const Pca pca = Must(Pca::Fit(points, 5, 0, workers));
    const Matrix coordinates = pca.Transform(All(points));
    for (size_t i = 1; i < points.rows(); ++i) {
      EXPECT_NEAR(SquaredDistance(coordinates[i], coordinates[i - 1]),
                  SquaredDistance(points[i], points[i - 1]), 1e-3);
    }
    for (size_t axis = 0; axis < 5; ++axis)
      EXPECT_EQ(MeanSquare(coordinates, axis) > 1e-4, axis < rank);
  }
}

TEST(Pca, FindsTheWidestAxesAmongMany) {
  Random random(3);
  Matrix points = RandomMatrix(random, 2000, 100);
  for (size_t i = 0; i < points.rows(); ++i) {
    points[i][70] *= 9;
    points[i][20] *= 4;
  }
  Workers workers(1);
  const Pca pca = Must(Pca::Fit(points, 2, 0, workers));
  const Matrix coordinates = pca.Transform(All(points));
  EXPECT_NEAR(MeanSquare(coordinates, 0), 81.0 / 3, 1.5);
  EXPECT_NEAR(MeanSquare(coordinates, 1), 16.0 / 3, 0.4);
  for (size_t i = 0; i < 50; ++i) {
    EXPECT_NEAR(std::abs(coordinates[i][0]), std::abs(points[i][70]), 0.5);
    EXPECT_NEAR(std::abs(coordinates[i][1]), std::abs(points[i][20]), 0.5);
  }
}

TEST(KMeans, FindsTheOptimumThatExhaustiveSearchDoes) {
  Workers workers(2);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const Matrix points = RandomMatrix(random, 9, 2);
    double least = 1e9;
    for (uint32_t bits = 0; bits < 256; ++bits) {
      std::vector<uint32_t> labels(9);
      for (size_t i = 0; i < 8; ++i) labels[i] = (bits >> i) & 1;
      least = std::min(least, Cost(points, labels));
    }
    const Clustering found = Must(KMeans(points, 2, 40, seed, workers));
    EXPECT_NEAR(found.cost, least, 1e-4);
    EXPECT_EQ(found.labels, NearestCentres(points, found.centres));
  }
}

TEST(KMeans, GivesNoMoreClustersThanDistinctPointsAndTheLargestFirst) {
  Matrix points(5, 3);
  points[0][1] = points[3][1] = 1;
  Workers workers(1);
  const Clustering found = Must(KMeans(points, 4, 3, 0, workers));
  EXPECT_EQ(found.centres.rows(), 2);
  EXPECT_EQ(found.labels, (std::vector<uint32_t>{1, 0, 0, 1, 0}));
}

}  // namespace
}  // namespace nearkin
