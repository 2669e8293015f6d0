#include "query/corpus/trim/stages/stages.h"

namespace nearkin {

absl::Status MatchWindows(const Trimmer& trimmer, size_t partition,
                          const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  KeySorter windows(trimmer.job().paths().tasks(), resources.memory / 2);
  NK_RETURN_IF_ERROR(
      CollectKeys(trimmer, kRefineStage, counts.size(), kFirstBox + partition, resources, windows));
  NK_ASSIGN_OR_RETURN(
      TaskWriter out,
      TaskWriter::Create(trimmer.job().PathOf(kMatchStage, partition), kFirstBox + counts.size()));
  ItemWriter<WideKey> copies(out, kFirstBox, counts.size(), resources.memory / 4);
  const uint32_t words = trimmer.rules().words;
  while (const WideKey* next = windows.Peek()) {
    const WideKey first = *next;
    for (windows.Pop(); (next = windows.Peek()) && ContentOf(*next) == ContentOf(first);
         windows.Pop()) {
      const Copy copy = {PositionOf(*next), PositionOf(first), words, Copy::Kind::kWindow};
      if (copy.source + words <= copy.position)
        copies.Add(PieceAt(counts, copy.position), copy.key());
    }
  }
  NK_RETURN_IF_ERROR(windows.status());
  NK_RETURN_IF_ERROR(copies.Finish());
  return out.Commit();
}

}  // namespace nearkin
