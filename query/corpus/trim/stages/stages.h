// The tasks that find the cuts, and the files that pass between them.
//
// Hashes find every repeat, since equal words have equal hashes. The words of each one are then
// sent to its source and compared there. Should any differ, all is done again with other hashes.
// So a cut never rests on a hash, and no task reads at random or holds two documents.
//
// Under each key of a task's file, where `part` and `piece` count from kFirstBox:
//
//   scan     kFiguresKey: PieceWords.  kScannedKey: a ScannedRecord each.
//            part: ChunkKeys.  partitions + part: LineKeys. Their positions count from the piece's
//   pair     piece: Copy keys.  pieces + piece: Suspect keys
//   refine   part: WindowKeys
//   match    piece: Copy keys
//   join     kCoverKey: Copies, one for each repeated word.  kUnconfirmedKey: Copies, by record
//   trace    kFiguresKey: their number.  piece: the cover, in parts whose sources are not repeated
//   cut      kFiguresKey: CutFigures.  kFatesKey: RecordFates.  kPendingKey: PendingCuts.
//            kProblemsKey: messages.  piece: Questions
//   confirm  kCommonestKey: CommonPassages.  piece: varint serial, then a PassagePlace
//
// The last two have anything under kCollisionKey if words differed.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "query/corpus/trim/keys.h"
#include "query/corpus/trim/trimmer.h"
#include "storage/scratch/items.h"

namespace nearkin {

// For each piece: the chunks of its documents, and their short lines, by partition.
inline constexpr std::string_view kScanStage = "scan";
// For each partition: the chunks and lines that are copies, and the chunks that are suspects.
inline constexpr std::string_view kPairStage = "pair";
// For each piece: each window of its suspects, by partition.
inline constexpr std::string_view kRefineStage = "refine";
// For each partition: the windows that are copies.
inline constexpr std::string_view kMatchStage = "match";
// For each piece: its copies, joined into passages.
inline constexpr std::string_view kJoinStage = "join";
// Once: the origin of each passage.
inline constexpr std::string_view kTraceStage = "trace";
// For each piece: what to cut from its documents, and questions to the sources.
inline constexpr std::string_view kCutStage = "cut";
// For each piece: the answers.
inline constexpr std::string_view kConfirmStage = "confirm";

inline constexpr size_t kFiguresKey = 0;
inline constexpr size_t kCommonestKey = 0;
inline constexpr size_t kCoverKey = 0;
inline constexpr size_t kScannedKey = 1;
inline constexpr size_t kUnconfirmedKey = 1;
inline constexpr size_t kCollisionKey = 1;
inline constexpr size_t kFatesKey = 2;
inline constexpr size_t kPendingKey = 3;
inline constexpr size_t kProblemsKey = 4;
inline constexpr size_t kFirstBox = 5;

// A later stage reads each section of an Outbox whole.
inline constexpr size_t kMostOutboxBytes = 8 << 20;

struct ScannedRecord {
  static constexpr uint32_t kFaulty = 1;

  // No word of a record that was not read whole is counted, and its checksum is then kFaulty.
  bool faulty() const { return words == 0 && checksum == kFaulty; }

  uint32_t words = 0;
  uint32_t checksum = 0;
};

absl::Status ScanPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources);
absl::Status PairChunks(const Trimmer& trimmer, size_t partition, const TaskResources& resources);
absl::Status RefineSuspects(const Trimmer& trimmer, size_t piece, const TaskResources& resources);
absl::Status MatchWindows(const Trimmer& trimmer, size_t partition, const TaskResources& resources);
absl::Status JoinCopies(const Trimmer& trimmer, size_t piece, const TaskResources& resources);
absl::Status TraceOrigins(const Trimmer& trimmer, size_t, const TaskResources& resources);
absl::Status CutPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources);
absl::Status ConfirmPiece(const Trimmer& trimmer, size_t piece, const TaskResources& resources);

// Gives `sorter` the keys under `key` of so many tasks of a stage.
absl::Status CollectKeys(const Trimmer& trimmer, std::string_view stage, size_t tasks, size_t key,
                         const TaskResources& resources, KeySorter& sorter);

struct ScannedDocument {
  bool Holds(uint64_t position) const { return position - first_position <= words; }
  Span WordsAt(uint64_t position, uint32_t count) const {
    const auto begin = static_cast<uint32_t>(position - first_position);
    return {begin, begin + count};
  }

  const Document& document;
  uint64_t number;
  uint64_t first_position;
  uint32_t words;
  uint32_t checksum;
};

// Reads a piece again, and gives `consume` its blocks one at a time.
absl::Status ReadInOrder(const Job& job, size_t piece, const PieceExtent& extent,
                         const TaskResources& resources,
                         absl::FunctionRef<absl::Status(Block&, int)> consume);

enum class Faulty { kSkip, kVisit };

// Reads a piece again, and gives `visit` in order each document that holds the position `wanted`,
// which must then move past it. No other is parsed, and if none is wanted nothing is read.
absl::Status Revisit(const Trimmer& trimmer, size_t piece, const TaskResources& resources,
                     Faulty faulty, absl::FunctionRef<uint64_t()> wanted,
                     absl::FunctionRef<absl::Status(const ScannedDocument&)> visit);

// For a text that is not the one that was scanned.
absl::Status TextChanged(const Document& document);

}  // namespace nearkin
