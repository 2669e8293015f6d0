#include "query/corpus/trim/stages/stages.h"

#include <vector>

#include "query/corpus/trim/messages.h"

namespace nearkin {

absl::Status CollectKeys(const Trimmer& trimmer, std::string_view stage, size_t tasks, size_t key,
                         const TaskResources& resources, KeySorter& sorter) {
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  for (size_t task = 0; task < tasks; ++task) {
    const uint64_t offset = stage == kScanStage ? counts[task].first_position : 0;
    NK_RETURN_IF_ERROR(
        ForEachSection(trimmer.job().PathOf(stage, task), key, [&](std::string_view keys) {
          NK_RETURN_IF_ERROR(resources.workers.CheckInterrupt());
          return sorter.Add(BytesAs<WideKey>(keys), offset);
        }));
  }
  return absl::OkStatus();
}

absl::Status TextChanged(const Document& document) {
  return Busy("{}: {} had another text on a second reading. Run the command again.", document.file,
              document.id);
}

absl::Status ReadInOrder(const Job& job, size_t piece, const PieceExtent& extent,
                         const TaskResources& resources,
                         absl::FunctionRef<absl::Status(Block&, int)> consume) {
  return ReadPiece(job, piece, &extent, resources,
                   {[](Block&, uint64_t, int) { return absl::OkStatus(); },
                    [](Block&, int) { return absl::OkStatus(); }, consume, [] {}});
}

absl::Status Revisit(const Trimmer& trimmer, size_t piece, const TaskResources& resources,
                     Faulty faulty, absl::FunctionRef<uint64_t()> wanted,
                     absl::FunctionRef<absl::Status(const ScannedDocument&)> visit) {
  NK_ASSIGN_OR_RETURN(const auto all_counts, trimmer.Counts());
  const PieceWords& counts = all_counts[piece];
  const bool with_faulty = faulty == Faulty::kVisit && counts.unread + counts.partial > 0;
  if (wanted() == kNoPosition && !with_faulty) {
    resources.observer.Advance(trimmer.job().corpus().pieces[piece].bytes);
    return absl::OkStatus();
  }
  ItemReader<ScannedRecord> records(trimmer.job().PathOf(kScanStage, piece), kScannedKey);
  uint64_t number = counts.first_number;
  uint64_t position = counts.first_position;
  const auto consume = [&](Block& block, int) {
    uint64_t next = wanted();
    for (size_t i = 0; i < block.size() && records.Peek() != nullptr; ++i, ++number) {
      const ScannedRecord record = *records.Peek();
      records.Pop();
      const uint64_t first = std::exchange(position, position + record.words + 1);
      if (next >= position && !(with_faulty && record.faulty())) continue;
      const Document& document = block.Parse(i);
      if (!record.faulty() && TextChecksum(document.text) != record.checksum)
        return TextChanged(document);
      NK_RETURN_IF_ERROR(visit({document, number, first, record.words, record.checksum}));
      next = wanted();
    }
    return records.status();
  };
  return ReadInOrder(trimmer.job(), piece, counts, resources, consume);
}

}  // namespace nearkin
