// One change to an open index, and what came of it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "indexer/new_document.h"
#include "query/search/answer.h"

namespace nearkin {

struct DocumentName {
  std::string_view label;
  std::string_view id;
};

// Takes effect whole or not at all: first the removals, then the additions in order. What it views
// must last until it is done.
struct Write {
  std::vector<DocumentName> remove;
  std::vector<NewDocument> add;
  bool replace = false;
  // A document is left out if this search finds another, be it an earlier one of the same write.
  std::optional<SearchOptions> unless_near;
  // The write is done once it is on disk, and the texts that it removes or replaces leave the files
  // some seconds later. Otherwise it waits for that, which takes a hundred times as long.
  bool erase_later = false;
};

struct Written {
  struct Outcome {
    Effect effect;
    std::optional<Match> match;  // With `unless_near`: what is there already, near or itself.
  };

  std::vector<Outcome> outcomes;  // For each of `add`. IdTaken() explains a refusal.
  IndexCounts counts;             // Their sum.
  uint64_t removed = 0;
  std::vector<DocumentName> absent;  // Of `remove`.
  uint64_t documents = 0;            // In the index afterwards.
};

}  // namespace nearkin
