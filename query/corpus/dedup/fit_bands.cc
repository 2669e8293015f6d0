#include "query/corpus/dedup/fit_bands.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "indexer/input/reader.h"
#include "query/corpus/dedup/compared.h"

namespace nearkin {
namespace {

constexpr uint64_t kLeastBytes = 4 << 20;
constexpr size_t kSampledPieces = 6;
constexpr size_t kSampledFromPiece = 16;
constexpr size_t kMostSampledBytes = 16 << 10;  // Of one text.
constexpr int kSteps = 200;                     // Of similarity.

struct Sample {
  double documents = 0;  // In the corpus.
  double shingles = 0;   // In an average one.
  double mass = 0;       // Likewise.
  // For each sampled document, the share of the others at each step below the threshold.
  std::vector<std::map<int, double>> neighbours;
};

Sample TakeSample(size_t most_pieces, Family family, double similarity, const JoinOptions& options,
                  const Corpus& corpus, const TemplateShingles& left_out) {
  Shingler shingler(options, left_out);
  std::vector<ShingleSet> sets;
  std::string turns;
  double bytes = 0;
  double shingles = 0;
  const size_t pieces = std::min(most_pieces, corpus.pieces.size());
  for (size_t i = 0; i < pieces; ++i) {
    BlockReader reader(corpus.pieces[i * corpus.pieces.size() / pieces].inputs, corpus.input);
    Block block;
    if (!reader.Next(block).value_or(false)) continue;  // Sketching will say what is wrong.
    const size_t count = std::min(kSampledFromPiece * most_pieces / pieces, block.size());
    for (size_t j = 0; j < count; ++j) {
      const size_t place = j * block.size() / count;
      const std::string_view whole =
          Compared::Of(block.Parse(place), options, /*pairs=*/true, turns).text;
      const std::string_view text = whole.substr(0, whole.find(' ', kMostSampledBytes));
      if (text.empty()) continue;
      sets.emplace_back(shingler.Shingles(text), options.measure.weights);
      bytes += std::max(whole.size(), block.raw(place).size());
      shingles += 1.0 * sets.back().size() * whole.size() / text.size();
    }
  }
  if (sets.size() < kSampledFromPiece / 2) return {};
  Sample sample = {corpus.bytes * sets.size() / bytes, shingles / sets.size()};
  for (const ShingleSet& set : sets)
    sample.mass += sample.shingles * set.mass() / set.size() / sets.size();
  sample.neighbours.resize(sets.size());
  const Metric metric = family == Family::kMinHash ? Metric::kJaccard : Metric::kCosine;
  for (size_t a = 0; a < sets.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const double own = Similarity(metric, sets[a], sets[b]);
      if (own >= similarity) continue;
      for (const size_t each : {a, b})
        sample.neighbours[each][std::lround(own * kSteps)] += 1.0 / (sets.size() - 1);
    }
  }
  return sample;
}

bool MostlyUnrelated(const Sample& sample) {
  constexpr int kLeastRelatedStep = kSteps / 20;
  double related = 0;
  for (const auto& neighbours : sample.neighbours) {
    for (const auto& [step, share] : neighbours) related += step >= kLeastRelatedStep ? share : 0;
  }
  return related <= 0.05 * sample.neighbours.size();
}

// Nanoseconds a document. One that collides by chance is gathered and analyzed again; and where
// each has several collisions they join one component, in which every pair passes the filter.
double Cost(Family family, Bands bands, const Sample& sample) {
  const double hash =
      family == Family::kMinHash ? 0.02 * sample.shingles : 0.18 + 0.0004 * sample.shingles;
  constexpr double kKey = 20;
  constexpr double kEdge = 20;
  const double member = 800 + 25 * sample.shingles;
  // High counts take the prefix filter, in place of bitmaps.
  const double pair = (sample.mass < 1.2 * sample.shingles ? 0.0005 : 0.05) * sample.shingles;

  double colliding = 0;
  double joined = 0;
  double edges = 0;
  for (const auto& neighbours : sample.neighbours) {
    double collisions = 0;
    double in_one_band = 0;
    for (const auto& [step, share] : neighbours) {
      const double p = CollisionProbability(family, 1.0 * step / kSteps);
      collisions += sample.documents * share * CandidateProbability(bands, p);
      in_one_band += sample.documents * share * std::pow(p, bands.r);
    }
    colliding += -std::expm1(-collisions) / sample.neighbours.size();
    joined += -std::expm1(std::min(0.0, 1 - 2 * collisions)) / sample.neighbours.size();
    edges += bands.t * -std::expm1(-in_one_band / 2) / sample.neighbours.size();
  }
  return bands.t * (bands.r * hash + kKey) + edges * kEdge + colliding * member +
         joined * joined * sample.documents / 2 * pair;
}

}  // namespace

Bands FitBands(Family family, Bands usual, double threshold, const JoinOptions& options,
               const Corpus& corpus, const TemplateShingles& left_out) {
  if (corpus.bytes < kLeastBytes) return usual;
  const double similarity = *OwnSimilarity(family, options.measure, threshold);
  // Most corpora are of unrelated texts, which a glance shows at a fraction of the cost.
  if (family == Family::kMinHash &&
      MostlyUnrelated(TakeSample(1, family, similarity, options, corpus, left_out))) {
    return usual;
  }
  const Sample sample = TakeSample(kSampledPieces, family, similarity, options, corpus, left_out);
  if (sample.neighbours.empty()) return usual;
  constexpr double kClearGain = 0.8;
  Bands best = usual;
  double least = kClearGain * Cost(family, usual, sample);
  // MinHash's chance collisions come from rare shared phrases, which a small sample cannot rule
  // out. SimHash's come mostly from unrelated documents, and follow from their number.
  for (int r = family == Family::kMinHash ? usual.r + 1 : 1; r <= kMaxRows; ++r) {
    const auto bands = CheapestBands(family, similarity, options.recall, kJoinWorkload, {r, 0});
    if (!bands.ok()) break;
    const double cost = Cost(family, *bands, sample);
    if (cost < least) best = *bands;
    least = std::min(least, cost);
  }
  return best;
}

}  // namespace nearkin
