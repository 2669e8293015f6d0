#include "indexer/input/dimensions.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/vectors/hyperplanes.h"
#include "indexer/input/reader.h"
#include "indexer/input/streams/source.h"

namespace nearkin {
namespace {

absl::StatusOr<std::vector<uint32_t>> FirstLengths(const Input& input,
                                                   const InputOptions& options) {
  constexpr size_t kMost = 100;
  std::vector<uint32_t> lengths;
  if (IsStream(input)) return lengths;
  BlockReader reader({&input, 1}, options);
  for (Block block; lengths.size() < kMost;) {
    NK_ASSIGN_OR_RETURN(const bool more, reader.Next(block));
    if (!more) break;
    for (size_t i = 0; i < block.size() && lengths.size() < kMost; ++i) {
      const Document& document = block.Parse(i);
      if (!document.vector.empty()) lengths.push_back(document.vector.size());
    }
  }
  return lengths;
}

}  // namespace

absl::StatusOr<uint32_t> CommonDimensions(std::span<const Input> inputs,
                                          const InputOptions& options) {
  constexpr size_t kSampledInputs = 5;
  const size_t step = inputs.size() / kSampledInputs + 1;
  std::map<uint32_t, double> bytes;
  uint32_t common = 0;
  // Other inputs are tried only if those have no vector at all.
  for (size_t first = 0; first < step && common == 0; ++first) {
    for (size_t i = first; i < inputs.size(); i += step) {
      const Input& input = inputs[i];
      NK_ASSIGN_OR_RETURN(const std::vector<uint32_t> lengths, FirstLengths(input, options));
      const uint64_t size = std::min(input.size, input.end - input.begin) + 1;
      for (const uint32_t length : lengths) {
        bytes[length] += static_cast<double>(size) / static_cast<double>(lengths.size());
        if (bytes[length] > bytes[common]) common = length;
      }
    }
  }
  NK_RETURN_IF_ERROR(Hyperplanes::Check(common));
  return common;
}

}  // namespace nearkin
