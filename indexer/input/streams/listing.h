// From the paths that a user names to the files to read.
#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/file_choice.h"
#include "indexer/input/streams/input.h"

namespace nearkin {

// The files that `paths` name, with folders walked in sorted order and litter left out. A path that
// does not exist is an error, and so is a `choice` that leaves nothing of the folders.
absl::StatusOr<std::vector<Input>> ListInputs(const std::vector<std::string>& paths,
                                              const FileChoice& choice = {});
// The same, and then those in memory.
absl::StatusOr<std::vector<Input>> ListInputSet(const InputSet& set, const FileChoice& choice = {});

// The error for that choice.
absl::Status NothingChosen();

}  // namespace nearkin
