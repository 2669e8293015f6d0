// A job's inputs, cut into pieces. The cuts follow from the inputs and options alone, so any
// process makes the same ones, whatever its threads and memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/observer.h"
#include "core/base/workers.h"
#include "indexer/input/probe.h"
#include "query/corpus/jobs/job_options.h"
#include "query/corpus/jobs/workspace.h"

namespace nearkin {

// What one task reads: a range of a large file, of its row groups or of rows in memory, one other
// file of records, or some documents.
struct Piece {
  std::vector<Input> inputs;
  InputShape shape;
  bool reference = false;
  size_t source = 0;  // The place of its first input among all, the references first.
  uint64_t bytes = 0;

  bool continues() const { return inputs[0].begin > 0; }
};

struct Corpus {
  // See PrepareSources() for `attach`.
  static absl::StatusOr<Corpus> Open(const JobOptions& options, std::vector<Input> inputs,
                                     const WorkPaths& paths, bool attach, Workers& workers,
                                     Observer& observer);

  // Changes if any input does.
  uint64_t Fingerprint() const;

  InputOptions input;
  std::vector<size_t> reference_ends;  // For each reference that was named, its last source + 1.
  std::vector<Piece> pieces;
  std::vector<std::string> output_names;  // For each source; empty for a reference.
  uint64_t bytes = 0;                     // A guess at the size after decompression.
};

// Fails if a file is no longer what it was when listed.
absl::Status CheckUnchanged(const Input& input);

}  // namespace nearkin
