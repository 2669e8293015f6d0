// What matching hands to scoring.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/align/shared_words.h"

namespace nearkin {

struct FoundPassage : Passage {
  SharedWords shared;  // Only these can count.
};

// What a source is to one submission.
enum class Relation {
  kPeer,     // Another student's work, in the class or archived.
  kLibrary,  // In the index, with no author and no class's label.
  kSupplied,
  kReading,
  kOwn,  // The student's archived work, unless that is to count.
};

// One submission and one source. Texts are numbered with the submissions first, and then the
// outside texts.
struct PairMatch {
  uint32_t text = 0;
  Relation relation = Relation::kPeer;
  double jaccard = 0;
  double cosine = 0;
  std::span<const Span> source_spans;  // The bytes of each of the source's words.
  // Whether each is in a reference, which anyone who cites the work has too. Empty if none is.
  std::span<const uint8_t> source_references;
  std::vector<FoundPassage> passages;  // In the submission's order.
};

// For each submission, its matches in the order of their texts.
using ClassMatches = std::vector<std::vector<PairMatch>>;

}  // namespace nearkin
