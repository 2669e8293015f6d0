// One pass over a piece, with its records numbered the same way on every pass.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>

#include "indexer/input/reader.h"
#include "query/corpus/jobs/job.h"

namespace nearkin {

// What a first pass finds out about a piece's size.
struct PieceExtent {
  void Add(Block& block);
  // Places it after the piece before it.
  void Follow(const PieceExtent& previous, const Piece& piece);

  uint64_t records = 0;
  uint64_t lines = 0;
  uint64_t bytes = 0;  // Of its records and all between them, after decompression.
  // Sums over the pieces before it: in the job, and in its file.
  uint64_t first_number = 0;
  uint64_t lines_before = 0;
};

// `assign` and `consume` see the blocks in order, and `work` several at once. `first` is the number
// of a block's first record.
struct PiecePass {
  absl::FunctionRef<absl::Status(Block&, uint64_t first, int slot)> assign;
  absl::FunctionRef<absl::Status(Block&, int slot)> work;
  absl::FunctionRef<absl::Status(Block&, int slot)> consume;
  // Frees what the slots hold, after very large documents.
  absl::FunctionRef<void()> release;
};

// For a piece that is not what the first pass found.
inline absl::Status OtherRecords(std::string_view file) {
  return Busy("{}: the input gave other records on a second reading.", file);
}

// With `extent`, records and lines have their numbers in the job, and a piece that has changed
// since is an error. Without, they are numbered within the piece.
absl::Status ReadPiece(const Job& job, size_t piece, const PieceExtent* extent,
                       const TaskResources& resources, const PiecePass& pass);

}  // namespace nearkin
