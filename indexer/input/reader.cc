#include "indexer/input/reader.h"

#include <vector>

#include "core/base/bounded_pipeline.h"

namespace nearkin {

absl::Status ForEachDocument(std::span<const Input> inputs, const InputOptions& options,
                             absl::FunctionRef<absl::Status(const Document&)> take) {
  BlockReader reader(inputs, options);
  for (Block block;;) {
    NK_ASSIGN_OR_RETURN(const bool more, reader.Next(block));
    if (!more) return absl::OkStatus();
    for (size_t i = 0; i < block.size(); ++i) NK_RETURN_IF_ERROR(take(block.Parse(i)));
  }
}

absl::Status ReadBlocks(std::span<const Input> inputs, const InputOptions& options,
                        Workers& workers, Observer& observer,
                        absl::FunctionRef<absl::Status(Block&, int)> work,
                        absl::FunctionRef<absl::Status(Block&, int)> consume) {
  BlockReader reader(inputs, options);
  std::vector<Block> blocks(workers.slots());
  return BoundedPipeline(
      workers, [&](int slot) { return reader.Next(blocks[slot]); },
      [&](int slot) { return blocks[slot].held_bytes(); },
      [&](int slot) { return work(blocks[slot], slot); },
      [&](int slot) {
        observer.Advance(blocks[slot].stored_bytes());
        return consume(blocks[slot], slot);
      },
      [&] { blocks = std::vector<Block>(workers.slots()); });
}

absl::Status ReadDocuments(std::string_view stage, std::span<const Input> inputs,
                           const InputOptions& options, Workers& workers, Observer& observer,
                           absl::FunctionRef<absl::Status(const Document&, int)> work,
                           absl::FunctionRef<absl::Status(int)> flush,
                           const std::function<void(const Document&, int)>& unread) {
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
          if (!document.readable() && !document.problem.ok() && unread) unread(document, slot);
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
