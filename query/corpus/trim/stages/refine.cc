#include "core/base/hash.h"
#include "query/corpus/trim/stages/stages.h"

namespace nearkin {

absl::Status RefineSuspects(const Trimmer& trimmer, size_t piece, const TaskResources& resources) {
  const size_t partitions = trimmer.partitions();
  const uint32_t window = trimmer.rules().words;
  NK_ASSIGN_OR_RETURN(const WordHashing hashing, trimmer.Hashing());
  KeySorter suspects(trimmer.job().paths().tasks(), resources.memory / 2);
  NK_RETURN_IF_ERROR(CollectKeys(trimmer, kPairStage, partitions,
                                 kFirstBox + trimmer.pieces() + piece, resources, suspects));
  NK_ASSIGN_OR_RETURN(TaskWriter out, TaskWriter::Create(trimmer.job().PathOf(kRefineStage, piece),
                                                         kFirstBox + partitions));
  ItemWriter<WideKey> windows(out, kFirstBox, partitions, resources.memory / 4);
  SlicedWords words(Analyzer::Detail::kWords, trimmer.rules().compares_signs());
  Buffer<uint64_t> word_hashes;
  RunHashes hashes(window);

  const auto wanted = [&] {
    return suspects.Peek() ? Suspect::Of(*suspects.Peek()).position : kNoPosition;
  };
  const auto visit = [&](const ScannedDocument& scanned) {
    words.Reset(scanned.document.text);
    for (; scanned.Holds(wanted()); suspects.Pop()) {
      const Suspect suspect = Suspect::Of(*suspects.Peek());
      word_hashes.clear();
      words.AppendHashes(scanned.WordsAt(suspect.position, suspect.windows + window - 1), hashing,
                         word_hashes);
      hashes.DropFirst(hashes.size());
      hashes.Append(word_hashes);
      for (uint32_t i = 0; i < suspect.windows; ++i) {
        const uint64_t hash = Mix(hashes(i, window));
        // Not by anchor alone, which a common phrase would give to a million different windows.
        windows.Add((hash ^ suspect.anchor >> 20) & (partitions - 1),
                    WindowKey(hash, suspect.anchor, suspect.position + i));
      }
    }
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(Revisit(trimmer, piece, resources, Faulty::kSkip, wanted, visit));
  NK_RETURN_IF_ERROR(suspects.status());
  NK_RETURN_IF_ERROR(windows.Finish());
  return out.Commit();
}

}  // namespace nearkin
