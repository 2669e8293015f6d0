#include "query/corpus/jobs/piece_reader.h"

#include "core/base/bounded_pipeline.h"
#include "indexer/input/records/record_run.h"

namespace nearkin {

void PieceExtent::Add(Block& block) {
  records += block.size();
  if (const RecordRun* run = block.records()) {
    lines += run->lines();
    bytes += run->bytes().size();
  }
}

void PieceExtent::Follow(const PieceExtent& previous, const Piece& piece) {
  first_number = previous.first_number + previous.records;
  if (piece.continues()) lines_before = previous.lines_before + previous.lines;
}

absl::Status ReadPiece(const Job& job, size_t piece, const PieceExtent* extent,
                       const TaskResources& resources, const PiecePass& pass) {
  std::vector<Input> inputs = job.corpus().pieces[piece].inputs;
  if (extent != nullptr) inputs[0].first_line += extent->lines_before;
  uint64_t next = extent == nullptr ? 0 : extent->first_number;
  BlockReader reader(inputs, job.corpus().input);
  std::vector<Block> blocks(resources.workers.slots());
  NK_RETURN_IF_ERROR(BoundedPipeline(
      resources.workers,
      [&](int slot) -> absl::StatusOr<bool> {
        NK_ASSIGN_OR_RETURN(const bool more, reader.Next(blocks[slot]));
        if (!more) return false;
        NK_RETURN_IF_ERROR(pass.assign(blocks[slot], next, slot));
        next += blocks[slot].size();
        return true;
      },
      [&](int slot) { return blocks[slot].held_bytes(); },
      [&](int slot) { return pass.work(blocks[slot], slot); },
      [&](int slot) {
        resources.observer.Advance(blocks[slot].stored_bytes());
        return pass.consume(blocks[slot], slot);
      },
      [&] {
        blocks = std::vector<Block>(blocks.size());
        pass.release();
      }));
  if (extent == nullptr) return absl::OkStatus();
  for (const Input& input : inputs) NK_RETURN_IF_ERROR(CheckUnchanged(input));
  if (next == extent->first_number + extent->records) return absl::OkStatus();
  return OtherRecords(inputs[0].name);
}

}  // namespace nearkin
