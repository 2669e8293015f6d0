#include "query/corpus/dedup/vector_plan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/vectors/sketch_bands.h"
#include "indexer/input/dimensions.h"

namespace nearkin {
namespace {

// Nanoseconds: for a document in one band, and for a pair up to each checkpoint of the filter.
constexpr double kBandCost = 70;
constexpr std::array<double, SketchFilter::kCheckpoints.size()> kPairCosts = {0.2, 1, 3};

// By their distance, what the pairs of a sample cost to turn away, as parts of the mean over all.
// Those that pass are left out: they are near-copies, which a bucket links without comparing all.
std::vector<double> CostsByDistance(std::span<const VectorSketch> sample, SketchFilter filter) {
  std::vector<double> costs(VectorSketch::kBits + 1);
  const double pairs = static_cast<double>(sample.size()) * static_cast<double>(sample.size()) / 2;
  for (size_t a = 0; a < sample.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      uint32_t distance = 0;
      double cost = 0;
      for (size_t i = 0, done = 0; i < kPairCosts.size(); done = SketchFilter::kCheckpoints[i++]) {
        distance += sample[a].Distance(sample[b], done, SketchFilter::kCheckpoints[i]);
        if (cost == 0 && distance > filter.most[i]) cost = kPairCosts[i];
      }
      costs[distance] += cost / pairs;
    }
  }
  return costs;
}

// What a pair costs on average in a band of r bits.
double PairCost(std::span<const double> costs, int r) {
  double sum = 0;
  for (size_t distance = 0; distance < costs.size(); ++distance) {
    if (costs[distance] > 0)
      sum += costs[distance] * std::pow(1 - static_cast<double>(distance) / VectorSketch::kBits, r);
  }
  // A small sample has none of the few close pairs that fill narrow buckets.
  return std::max(sum, kPairCosts[0] * std::pow(0.55, r));
}

}  // namespace

absl::StatusOr<uint32_t> CommonDimensions(const Corpus& corpus) {
  std::vector<Input> inputs;
  for (const Piece& piece : corpus.pieces) inputs.push_back(piece.inputs[0]);
  NK_ASSIGN_OR_RETURN(const uint32_t common, CommonDimensions(inputs, corpus.input));
  return std::max(1U, common);
}

double FilterMiss(const JoinOptions& options) {
  return (1 - kCandidateMissShare) * (1 - options.recall);
}

SketchFilter FilterFor(const JoinOptions& options, double threshold) {
  return options.exhaustive ? SketchFilter::Open()
                            : SketchFilter::For(threshold, FilterMiss(options));
}

absl::StatusOr<Bands> FitSketchBands(const JoinOptions& options, double threshold,
                                     uint64_t documents, std::span<const VectorSketch> sample) {
  if (options.r > 0 && options.t > 0) return Bands{options.r, options.t};
  const std::vector<double> costs = CostsByDistance(sample, FilterFor(options, threshold));
  const double others = static_cast<double>(documents) / 2;
  const bool given = options.r > 0 || options.t > 0;
  // Without bands every document is read once more, as a member. With them a large component may
  // still form, so they must gain clearly.
  constexpr double kMemberCost = 8000;
  double least = given ? std::numeric_limits<double>::infinity()
                       : kMemberCost + others * PairCost(costs, 0) / 2;
  Bands best;
  for (int r = std::max(1, options.r); r <= (options.r > 0 ? options.r : kMaxRows); ++r) {
    Bands bands = FewestSketchBands(r, threshold, kCandidateMissShare * (1 - options.recall),
                                    options.t > 0 ? options.t : kMaxBands);
    if (bands.empty() || bands.t * kBandCost > least) break;
    bands.t = std::max(bands.t, options.t);
    const double cost = bands.t * (kBandCost + others * PairCost(costs, r));
    if (cost < least) best = bands;
    least = std::min(least, cost);
  }
  if (!best.empty() || !given) return best;
  return BadRequest(
      "with that `r` or `t`, no bands find a pair at {} with probability {}. Leave them out.",
      threshold, options.recall);
}

}  // namespace nearkin
