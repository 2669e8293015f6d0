// The tasks of a job, and the files that pass between them. Under each key of a task's file:
//
//   sketch  kCountsKey: PieceCounts.  kVerdictsKey: verdicts numbered within the piece, without
//   ids.
//           kFirstPart + partition: runs of a fixed64 first record, then fixed64s of a band key's
//           high bits above kRunBits of record within the run
//           kRecordsKey: for each record, a SketchedRecord or a SizedRecord if the plan needs one
//           kVectorsKey: with an embedder, for each such record, fixed64 record and its floats
//   count   each piece: SharedShingles
//   choose  each partition: the keys of SharedShingles
//   group   0: Edges
//   link    each piece: Edges from its records, ascending, to the first record of their component
//   gather  kVerdictsKey: the sketch's verdicts, completed.
//           kFirstPart + partition: string sort key, then a Member.
//           kExcludedKey: the same, with empty keys, for what the index or a benchmark removes
//   verify  kCountsKey: a Tally.  kWindowEndKey: fixed64.  kFirstPart + piece: verdicts
//   write   what WriteBack() files
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>

#include "query/corpus/dedup/components.h"
#include "query/corpus/dedup/dedup_job.h"
#include "query/corpus/jobs/piece_reader.h"
#include "storage/scratch/mailbox.h"
#include "storage/scratch/spill_sorter.h"

namespace nearkin {

// For each piece: its documents' band keys, by partition.
inline constexpr std::string_view kSketchStage = "sketch";
// For containment alone, where a document has a key for each shingle. For each partition: the
// shingles that several documents have, by piece.
inline constexpr std::string_view kCountStage = "count";
// Likewise, for each piece: of each document, enough of the rarest for any match to have one.
inline constexpr std::string_view kChooseStage = "choose";
// For each partition: an edge from each document to the first with the same key; for containment,
// the same chosen key. For vectors, edges between the sketches that meet in a share of the bands.
inline constexpr std::string_view kGroupStage = "group";
// Once: the connected components of those edges.
inline constexpr std::string_view kLinkStage = "link";
// For each piece: the texts of the documents in components, by partition.
inline constexpr std::string_view kGatherStage = "gather";
// For each partition: an exact search within each component, in keep order.
inline constexpr std::string_view kVerifyStage = "verify";

inline constexpr size_t kCountsKey = 0;
inline constexpr size_t kExcludedKey = 0;
inline constexpr size_t kVerdictsKey = 1;
inline constexpr size_t kWindowEndKey = 1;
inline constexpr size_t kRecordsKey = 2;
inline constexpr size_t kVectorsKey = 3;
inline constexpr size_t kFirstPart = 4;

inline constexpr size_t kEdgesPerSection = 32 << 10;

inline constexpr int kRunBits = 20;
inline constexpr uint64_t kPlaceMask = (uint64_t{1} << kRunBits) - 1;

// In files, these three number records within their piece.
struct SketchedRecord {
  uint64_t record;
  VectorSketch sketch;
};
struct SizedRecord {
  uint64_t record;
  uint64_t shingles;
};
struct SharedShingle {
  static constexpr uint32_t kMostHolders = (1 << 24) - 1;

  uint64_t key;  // Its high bits as in a run, above its partition.
  uint64_t record : 40;
  uint64_t holders : 24;  // Or fewer.
};

// After sketching: every vector's sketch, in order and numbered within the job.
absl::Status ForEachSketch(const DedupJob& job,
                           absl::FunctionRef<absl::Status(const SketchedRecord&)> visit);

absl::Status SketchPiece(const DedupJob& job, size_t piece, const TaskResources& resources);
absl::Status CountPartition(const DedupJob& job, size_t partition, const TaskResources& resources);
absl::Status ChooseInPiece(const DedupJob& job, size_t piece, const TaskResources& resources);
absl::Status GroupVectors(const DedupJob& job, size_t task, const TaskResources& resources);
absl::Status GroupPartition(const DedupJob& job, size_t partition, const TaskResources& resources);
absl::Status LinkComponents(const DedupJob& job, size_t, const TaskResources& resources);
absl::Status GatherPiece(const DedupJob& job, size_t piece, const TaskResources& resources);
absl::Status VerifyPartition(const DedupJob& job, size_t partition, const TaskResources& resources);
// The bytes of its members.
absl::StatusOr<uint64_t> WeighPartition(const DedupJob& job, size_t partition);
// After verifying: what becomes of the piece's records, before any is trimmed.
absl::StatusOr<EarlierRulings> OpenRulings(const DedupJob& job, size_t piece, size_t memory);
absl::Status WritePiece(const DedupJob& job, size_t piece, const TaskResources& resources);

}  // namespace nearkin
