// The inputs as a summary lists them, and what every job must know of them before it goes on.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <string>
#include <vector>

#include "query/corpus/jobs/corpus.h"

namespace nearkin {

// A file of records, or all the single documents together. No reference is one.
struct ShardPieces {
  std::string name;
  std::vector<size_t> pieces;
};
std::vector<ShardPieces> ListShards(const Corpus& corpus);

// After a first pass. `readable` gives how many documents of a piece could be read. Fails if a
// reference has none, or if the input has none and would replace a result that has: a disk that is
// not mounted, or a download that failed, must not cost that.
absl::Status CheckReadable(const Corpus& corpus, const std::vector<std::string>& references,
                           const std::string& output,
                           absl::FunctionRef<uint64_t(size_t piece)> readable);

}  // namespace nearkin
