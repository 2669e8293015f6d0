// How a self-join compares, and into how many partitions it is cut. It follows from the inputs and
// options alone, so any process makes the same plan, whatever its threads and memory.
#pragma once

#include <algorithm>
#include <vector>

#include "query/corpus/dedup/options.h"
#include "query/corpus/dedup/shingler.h"
#include "query/corpus/jobs/corpus.h"

namespace nearkin {

struct Plan {
  // What brings two documents into one component.
  enum class Link {
    kOneKey,         // With `identical`, the text's hash. With `exhaustive`, all have one key.
    kBands,          // A band of their shingles' hashes.
    kRareShingles,   // For containment: one has one of the other's rarest shingles.
    kVectorSketches  // A band of their vectors' sketches, which also pass the filter.
  };

  // With `pairs` every match is wanted, and nothing is removed.
  static absl::StatusOr<Plan> Make(DedupOptions options, bool pairs, const Corpus& corpus,
                                   const TemplateShingles& left_out);

  double lowest_threshold() const { return std::ranges::min(thresholds); }

  DedupOptions options;  // With the threshold and the metric filled in.
  bool pairs = false;
  uint32_t dimensions = 0;  // Of the vectors, if those are compared.
  Link link = Link::kOneKey;
  Family family = Family::kMinHash;
  Bands bands;                     // With Link::kBands.
  std::vector<double> thresholds;  // The one asked for, and for a dry run others after it.
  // Whether ties in keep order go to the document with more shingles, which may contain the other.
  bool largest_first = false;
  size_t partitions = 1;  // Of keys, and later of components.
};

}  // namespace nearkin
