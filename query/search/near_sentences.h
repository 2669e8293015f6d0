// Finds the sentences of an index that are nearest in meaning to those of some texts.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/embed/text_meaning.h"
#include "storage/index/snapshot.h"

namespace nearkin {

struct NearSentence {
  DocumentNumber document;
  uint32_t sentence;  // Its place in StoredMeaning().
  float cosine;       // Exact.
};

struct NearSentenceOptions {
  size_t documents = 12;  // For each sentence; at least 1.
  // The least chance of finding one that only just belongs; most are found far more surely. With 1,
  // every pair is compared.
  double recall = 0.7;
  // If set, the documents that never match.
  std::function<bool(DocumentNumber, const StoredRecord&)> skip;
};

// For each sentence of a text: the best sentence of each of its nearest documents, best first.
using NearSentences = std::vector<std::vector<NearSentence>>;

// The texts were read by the index's model; see CheckSameModel(). It is one pass over the index.
// Each sentence's SimHash is compared with every stored one, and only those that may beat its worst
// neighbour so far get an exact cosine. Bands would not do: essays on one prompt fill the same
// ones.
absl::StatusOr<std::vector<NearSentences>> FindNearSentences(const Snapshot& index,
                                                             std::span<const TextMeaning> texts,
                                                             const NearSentenceOptions& options,
                                                             Workers& workers, Observer& observer);

}  // namespace nearkin
