#include "core/linear/kmeans.h"

#include <limits>
#include <numeric>

#include "core/base/hash.h"

namespace nearkin {
namespace {

constexpr int kMostIterations = 100;
// A run ends when fewer than one point in this many moves.
constexpr size_t kSettled = 500;
constexpr size_t kTileRows = 64;
// Squared distances below this are rounding.
constexpr float kSamePoint = 1e-10F;

Matrix SelectRows(const Matrix& matrix, const std::vector<size_t>& rows) {
  Matrix selected(rows.size(), matrix.columns());
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(matrix[rows[i]], selected[i].begin());
  return selected;
}

// Draws each centre in proportion to its squared distance from those before it.
Matrix SeedCentres(const Matrix& points, size_t k, Random& random) {
  std::vector<size_t> chosen = {random.Below(points.rows())};
  std::vector<float> nearest(points.rows(), std::numeric_limits<float>::max());
  std::vector<double> running(points.rows());
  while (chosen.size() < k) {
    double total = 0;
    for (size_t i = 0; i < points.rows(); ++i) {
      nearest[i] = std::min(nearest[i], SquaredDistance(points[i], points[chosen.back()]));
      running[i] = total += nearest[i] > kSamePoint ? nearest[i] : 0;
    }
    if (total == 0) break;
    const double drawn = (1 - random.Uniform()) * total;
    chosen.push_back(std::ranges::lower_bound(running, drawn) - running.begin());
  }
  return SelectRows(points, chosen);
}

std::vector<size_t> Sizes(const Clustering& clustering) {
  std::vector<size_t> sizes(clustering.centres.rows());
  for (const uint32_t label : clustering.labels) ++sizes[label];
  return sizes;
}

// Moves each centre to the mean of its points. One with no points stays.
void MoveCentres(const Matrix& points, Clustering& clustering) {
  Matrix sums(clustering.centres.rows(), points.columns());
  for (size_t i = 0; i < points.rows(); ++i) AddTo(points[i], sums[clustering.labels[i]]);
  const std::vector<size_t> sizes = Sizes(clustering);
  for (size_t centre = 0; centre < sizes.size(); ++centre) {
    for (size_t j = 0; sizes[centre] > 0 && j < points.columns(); ++j) {
      clustering.centres[centre][j] = sums[centre][j] / static_cast<float>(sizes[centre]);
    }
  }
}

Clustering Lloyd(const Matrix& points, size_t k, Random random) {
  Clustering clustering = {.centres = SeedCentres(points, k, random)};
  clustering.labels = NearestCentres(points, clustering.centres);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    MoveCentres(points, clustering);
    const std::vector<uint32_t> before =
        std::exchange(clustering.labels, NearestCentres(points, clustering.centres));
    size_t moved = 0;
    for (size_t i = 0; i < before.size(); ++i) moved += before[i] != clustering.labels[i];
    if (moved * kSettled < points.rows()) break;
  }
  for (size_t i = 0; i < points.rows(); ++i) {
    clustering.cost += SquaredDistance(points[i], clustering.centres[clustering.labels[i]]);
  }
  return clustering;
}

// Largest first and then by first point, with the empty clusters dropped.
void SortBySize(Clustering& clustering) {
  const std::vector<size_t> sizes = Sizes(clustering);
  std::vector<size_t> order;
  std::vector<bool> met(sizes.size());
  for (const uint32_t label : clustering.labels) {
    if (!met[label]) order.push_back(label);
    met[label] = true;
  }
  std::ranges::stable_sort(order, std::greater(), [&](size_t label) { return sizes[label]; });
  std::vector<uint32_t> renamed(sizes.size());
  for (uint32_t i = 0; i < order.size(); ++i) renamed[order[i]] = i;
  for (uint32_t& label : clustering.labels) label = renamed[label];
  clustering.centres = SelectRows(clustering.centres, order);
}

}  // namespace

// The nearest centre c to x is the one with the least |c|^2 - 2 x.c.
std::vector<uint32_t> NearestCentres(const Matrix& points, const Matrix& centres) {
  Matrix factors(centres.columns(), centres.rows());
  std::vector<float> squares(centres.rows());
  for (size_t centre = 0; centre < centres.rows(); ++centre) {
    for (size_t j = 0; j < centres.columns(); ++j) {
      factors[j][centre] = -2 * centres[centre][j];
      squares[centre] += centres[centre][j] * centres[centre][j];
    }
  }
  std::vector<uint32_t> labels(points.rows());
  Matrix scores(kTileRows, centres.rows());
  for (size_t first = 0; first < points.rows(); first += kTileRows) {
    const size_t count = std::min(kTileRows, points.rows() - first);
    for (size_t i = 0; i < count; ++i) std::ranges::copy(squares, scores[i].begin());
    MultiplyAdd(MatrixView::Rows(points, first, count), factors, scores);
    for (size_t i = 0; i < count; ++i) labels[first + i] = IndexOfLeast(scores[i]);
  }
  return labels;
}

absl::StatusOr<Clustering> KMeans(const Matrix& points, size_t k, int restarts, uint64_t seed,
                                  Workers& workers) {
  std::vector<Clustering> runs(restarts);
  NK_RETURN_IF_ERROR(workers.ForEach(runs.size(), [&](size_t run, int) {
    runs[run] = Lloyd(points, k, Random(Mix(seed) + run));
    return absl::OkStatus();
  }));
  Clustering best = std::move(*std::ranges::min_element(runs, {}, &Clustering::cost));
  SortBySize(best);
  return best;
}

}  // namespace nearkin
