// What a self-join of vectors learns from its own corpus: their length, and which bands suit them.
#pragma once

#include <cstdint>
#include <span>

#include "core/vectors/sketch.h"
#include "query/corpus/dedup/options.h"
#include "query/corpus/jobs/corpus.h"

namespace nearkin {

// The length that most of the corpus's vectors have; 1 if there are none.
absl::StatusOr<uint32_t> CommonDimensions(const Corpus& corpus);

// The chance that the filter turns away a pair at the threshold. The bands may miss the rest of
// what the recall allows.
double FilterMiss(const JoinOptions& options);
SketchFilter FilterFor(const JoinOptions& options, double threshold);

// The quickest bands that keep the recall, for `documents` vectors like those of `sample`. None if
// it is about as quick to filter every pair. The sample decides only the time, never the recall.
absl::StatusOr<Bands> FitSketchBands(const JoinOptions& options, double threshold,
                                     uint64_t documents, std::span<const VectorSketch> sample);

}  // namespace nearkin
