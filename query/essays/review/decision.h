// What a reviewer has decided about a check.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// Dismisses counted words. It names texts and quotes wording, rather than giving places, so that it
// still holds when the class is checked again. It has a source, a passage or both.
struct Decision {
  // Each is an id, the end of one, a file's name, an author or a SHA-256.
  std::string essay;   // Empty for every essay.
  std::string source;  // Empty for every source.
  std::string label;   // The source's in the index, where its name alone does not tell it.
  // Wording of the essay, wherever it stands; case and punctuation do not matter. Empty for all.
  std::string passage;

  std::string reason;
  std::string reviewer;
  std::string date;

  std::string origin;  // For messages, such as "review.csv:4".
  // Of a decision that a program keeps. Such a one names texts by their ids and labels alone.
  int64_t id = 0;
};

// Reads a table with a column for each member up to `date`, in any order.
absl::StatusOr<std::vector<Decision>> ReadDecisions(const Input& input);

}  // namespace nearkin
