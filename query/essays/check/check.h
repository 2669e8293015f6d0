// Checks submissions against each other, given sources and an index.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "core/text/analyzer.h"
#include "indexer/input/streams/input.h"
#include "query/essays/authors/authors.h"
#include "query/essays/check/model.h"
#include "query/essays/check/result.h"
#include "query/essays/meaning/encoding.h"

namespace nearkin {

struct CheckOptions {
  bool no_peers = false;  // Submissions are not compared with each other at all.
  std::string index;      // The path of an index, or empty.
  InputSet sources;       // Wording from these counts against each student who has it.
  InputSet readings;      // Set texts. Wording from these, edited too, is not counted.
  InputSet templates;     // What was handed out. It is left out, word for word.
  bool own_work = false;  // Count a student's own archived work.
  AuthorOptions authors;
  MeaningOptions meaning;  // With an index, that must have been made by the same model.
  CheckModel model;        // For fitting: no command changes it.
  TextOptions text;        // If left as it is, the index's.

  std::string label;  // The class's label in the index.
  bool add = false;   // AddToIndex() is to follow, so the index need not exist yet.
  bool replace = false;
  std::string library_prefix;  // Labels that begin with this are libraries', and no class's.
  bool whole_label = false;    // The submissions stand for all that the index has under `label`.
};

// Fails if the options contradict each other. Check() calls it too.
absl::Status Validate(const CheckOptions& options);

// Writes nothing. Each file that could not be read in full is a problem for `observer`.
absl::StatusOr<CheckResult> Check(std::span<const Input> inputs, const InputOptions& input,
                                  const CheckOptions& options, Workers& workers,
                                  Observer& observer);

// Stores the submissions that were read in `options.index`, under `options.label`, and adds a note
// of how many to `result`, which is that of Check() with the same options.
absl::Status AddToIndex(const CheckOptions& options, Workers& workers, Observer& observer,
                        CheckResult& result);

}  // namespace nearkin
