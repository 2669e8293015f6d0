#include "indexer/input/reader.h"

#include <algorithm>

namespace nearkin {
namespace {

// A block of usual size counts for nothing. Once larger ones add up to kMostLargeBytes, no block is
// begun until all are done and their memory is given back, so it does not grow with the threads.
constexpr uint64_t kLargeBlockBytes = 4 << 20;
constexpr uint64_t kMostLargeBytes = 32 << 20;

uint64_t LargeBytes(const Block& block) {
  const uint64_t bytes = std::max(block.held_bytes(), block.stored_bytes());
  return bytes > kLargeBlockBytes ? bytes : 0;
}

}  // namespace

absl::Status ReadBlocks(std::span<const Input> inputs, const InputOptions& options,
                        Workers& workers, Observer& observer,
                        absl::FunctionRef<absl::Status(Block&, int)> work,
                        absl::FunctionRef<absl::Status(Block&, int)> consume) {
  BlockReader reader(inputs, options);
  for (bool more = true; more;) {
    std::vector<Block> blocks(workers.slots());
    uint64_t large = 0;
    NK_RETURN_IF_ERROR(workers.Pipeline(
        [&](int slot) -> absl::StatusOr<bool> {
          large -= LargeBytes(blocks[slot]);
          if (large >= kMostLargeBytes) return false;
          NK_ASSIGN_OR_RETURN(more, reader.Next(blocks[slot]));
          large += LargeBytes(blocks[slot]);
          return more;
        },
        [&](int slot) { return work(blocks[slot], slot); },
        [&](int slot) {
          observer.Advance(blocks[slot].stored_bytes());
          return consume(blocks[slot], slot);
        }));
  }
  return absl::OkStatus();
}

absl::Status ReadDocuments(std::string_view stage, std::span<const Input> inputs,
                           const InputOptions& options, Workers& workers, Observer& observer,
                           absl::FunctionRef<absl::Status(const Document&, int)> work,
                           absl::FunctionRef<absl::Status(int)> flush) {
  uint64_t total = 0;
  for (const Input& input : inputs) total += input.size;
  observer.Begin(stage, total, Observer::Unit::kBytes);
  std::vector<std::vector<absl::Status>> problems(workers.slots());
  return ReadBlocks(
      inputs, options, workers, observer,
      [&](Block& block, int slot) {
        for (size_t i = 0; i < block.size(); ++i) {
          const Document& document = block.Parse(i);
          if (!document.problem.ok()) problems[slot].push_back(document.problem);
          if (document.readable()) NK_RETURN_IF_ERROR(work(document, slot));
        }
        return absl::OkStatus();
      },
      [&](Block&, int slot) {
        for (const absl::Status& problem : problems[slot]) observer.Problem(problem);
        problems[slot].clear();
        return flush(slot);
      });
}

}  // namespace nearkin
