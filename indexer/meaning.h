// What an index with a model keeps of a document's meaning: the vector of the whole, and
//
//   sentences  string of a VectorSketch for each sentence, and their TextMeaning
//
// Both are in the record, and are erased with it. In a table they would stay until a merge.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/embed/models.h"
#include "core/vectors/hyperplanes.h"
#include "indexer/new_document.h"
#include "storage/index/snapshot.h"
#include "storage/models/meaning_cache.h"

namespace nearkin {

// Fails unless the index's vectors were made by that model.
absl::Status CheckSameModel(const IndexParameters& index, const Encoder& encoder);
// The same, loading it. The index has a model.
absl::StatusOr<Encoder> EncoderFor(const IndexParameters& index, const LazyModel& model);

// Makes what a record holds. Thread-safe.
class SentenceSketcher {
 public:
  explicit SentenceSketcher(size_t dimensions);

  std::vector<VectorSketch> Sketch(const TextMeaning& meaning) const;
  std::string Pack(const TextMeaning& meaning) const;

 private:
  Hyperplanes planes_;
};

struct StoredSentences {
  // Of a record of an index with a model. Nothing if they are damaged.
  static std::optional<StoredSentences> Of(const StoredRecord& record, size_t dimensions);

  std::vector<VectorSketch> sketches;
  TextMeaning meaning;
};

// Of a document that `reader` has read from `index`.
absl::StatusOr<TextMeaning> StoredMeaning(const Snapshot& index, const DocumentReader& reader);

// Gives documents the meaning that an index needs. For one thread at a time.
class MeaningFiller {
 public:
  explicit MeaningFiller(LazyModel model, MeaningCache cache = MeaningCache())
      : model_(std::move(model)), cache_(std::move(cache)) {}

  static bool IsWanted(const IndexParameters& index, const NewDocument& document) {
    return !index.model.empty() && document.sentences.empty();
  }
  // A document that the index has already is not encoded again. What they are given to view lasts
  // until the next call.
  absl::Status Fill(std::span<NewDocument> documents, const Snapshot& index, Workers& workers);

 private:
  LazyModel model_;
  MeaningCache cache_;
  std::deque<std::string> kept_;
};

}  // namespace nearkin
