// Derives everything that an index keeps about a text, besides the text.
#pragma once

#include <memory>
#include <string_view>

#include "core/lsh/bander.h"
#include "core/sketch/phrases.h"
#include "core/text/analyzer.h"
#include "core/text/fingerprints.h"
#include "core/vectors/dense_vector.h"
#include "core/vectors/hyperplanes.h"
#include "storage/index/manifest.h"
#include "storage/index/segment_writer.h"

namespace nearkin {

// The bander of an index's table. MinHash's also gives the values for a signature.
Bander MakeBander(const IndexParameters& parameters, Family family);

// Not thread-safe: it owns the result.
class KeyMaker {
 public:
  // Analysis takes over ten times a text's size, so a longer text is taken in overlapping slices.
  static constexpr size_t kSliceBytes = 1 << 20;
  // After a text this long, a maker holds so much memory that it is better made anew.
  static constexpr size_t kLongBytes = 4 << 20;

  explicit KeyMaker(const IndexParameters& parameters);

  // The keys last until the next call.
  DocumentKeys Make(const StoredRecord& record, std::string_view text);
  // Those of the last text, distinct and ascending.
  std::span<const uint64_t> SortShingles();

 private:
  // Fills shingles_, passage_keys_ and phrases_.
  void Analyze(std::string_view text);
  VectorSketch Sketch(std::string_view vector);

  Analyzer analyzer_;
  Bander minhash_;
  Bander simhash_;
  Fingerprinter fingerprinter_;
  PhraseFilterMaker phrases_;
  Buffer<uint64_t> shingles_;
  uint64_t id_key_ = 0;
  Buffer<uint64_t> passage_keys_;
  std::unique_ptr<const Hyperplanes> planes_;  // If the index has vectors.
  DenseVector vector_;
};

}  // namespace nearkin
