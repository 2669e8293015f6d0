// From what a user asks of an index to the parameters that it stores.
#pragma once

#include <optional>
#include <string>

#include "core/base/status.h"
#include "core/embed/models.h"
#include "storage/index/manifest.h"
#include "storage/models/meaning_cache.h"

namespace nearkin {

inline constexpr double kDefaultIndexThreshold = 0.5;

enum class Families { kMinHash, kSimHash, kBoth };

// What is absent is taken from the index, or for a new one from the defaults.
struct IndexOptions {
  std::optional<int> shingle;
  std::optional<int> chars;
  std::optional<bool> symbols;
  std::optional<Metric> metric;
  std::optional<Weights> weights;
  std::optional<double> threshold;
  std::optional<double> recall;
  std::optional<Families> families;
  std::optional<int> r;
  std::optional<int> t;
  std::optional<uint64_t> seed;
  std::optional<int> dimensions;        // Makes a new index one of vectors of that length.
  std::string vector_field = "vector";  // Where its records hold them.
  std::optional<bool> meaning;          // Keep the vectors that `model` makes of the texts.
  LazyModel model;                      // Needed to add to an index that has them.
  MeaningCache cache;                   // Where those of new texts may be already.
};

// Tunes the bands. With `base`, what is not requested stays as it is there, and so do the bands
// unless the request bears on them.
absl::StatusOr<IndexParameters> ChooseParameters(const IndexOptions& request,
                                                 const IndexParameters* base = nullptr);

// Says how to give an index the vectors that `meaning` needs.
absl::Status HasNoMeaning();

// Fails, naming the option, if the request contradicts what an index stores.
absl::Status CheckAgrees(const IndexOptions& request, const IndexParameters& stored);

}  // namespace nearkin
