#include <algorithm>
#include <optional>
#include <vector>

#include "core/sketch/count_min.h"
#include "query/corpus/trim/stages/stages.h"

namespace nearkin {
namespace {

// Only chunks with one anchor are compared by their 46 bits of content. Among far more kinds than
// this, two would be equal by chance, so the rest of such a crowd are suspects.
constexpr size_t kMostKinds = 4096;

class Findings {
 public:
  Findings(TaskWriter& out, std::span<const PieceWords> counts, size_t memory)
      : counts_(counts), keys_(out, kFirstBox, 2 * counts.size(), memory) {}

  void Add(const Copy& copy) { keys_.Add(PieceAt(counts_, copy.position), copy.key()); }
  void AddSuspect(WideKey chunk) {
    const Suspect suspect = {PositionOf(chunk), ChunkKey::Windows(chunk), ChunkKey::Anchor(chunk)};
    keys_.Add(counts_.size() + PieceAt(counts_, suspect.position), suspect.key());
  }
  absl::Status Finish() { return keys_.Finish(); }

 private:
  std::span<const PieceWords> counts_;
  ItemWriter<WideKey> keys_;
};

// A chunk that is a copy holds the first occurrence of no window, so only the others can be
// suspects. A million copies of a passage thus leave a few chunks to look into.
absl::Status FindChunks(const Trimmer& trimmer, size_t partition, const TaskResources& resources,
                        Findings& found) {
  KeySorter chunks(trimmer.job().paths().tasks(), resources.memory / 2);
  NK_RETURN_IF_ERROR(
      CollectKeys(trimmer, kScanStage, trimmer.pieces(), kFirstBox + partition, resources, chunks));
  const uint32_t window = trimmer.rules().words;
  while (const WideKey* next = chunks.Peek()) {
    const WideKey leader = *next;
    WideKey original = leader;
    bool alone = true;
    size_t kinds = 1;
    for (chunks.Pop();
         (next = chunks.Peek()) && ChunkKey::Anchor(*next) == ChunkKey::Anchor(leader);
         chunks.Pop()) {
      if (ContentOf(*next) != ContentOf(original)) {
        original = *next;
        ++kinds;
      } else if (kinds <= kMostKinds && PositionOf(original) + window <= PositionOf(*next)) {
        found.Add({PositionOf(*next), PositionOf(original), ChunkKey::Windows(*next) + window - 1,
                   Copy::Kind::kChunk});
        continue;
      }
      if (std::exchange(alone, false)) found.AddSuspect(leader);
      found.AddSuspect(*next);
    }
  }
  return chunks.status();
}

// Gives `lines` those that enough documents may have. Count-min never counts too few, so none is
// lost, and most lines are never sorted.
absl::Status CollectLikelyLines(const Trimmer& trimmer, size_t partition,
                                const TaskResources& resources, KeySorter& lines) {
  constexpr int kDepth = 2;
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  const size_t key = kFirstBox + trimmer.partitions() + partition;
  const auto for_each_section = [&](const auto& visit) {
    for (size_t piece = 0; piece < counts.size(); ++piece) {
      NK_RETURN_IF_ERROR(resources.workers.CheckInterrupt());
      NK_RETURN_IF_ERROR(
          ForEachSection(trimmer.job().PathOf(kScanStage, piece), key, [&](std::string_view keys) {
            return visit(BytesAs<WideKey>(keys), counts[piece].first_position);
          }));
    }
    return absl::OkStatus();
  };
  // About a counter for each short line of ordinary text.
  const uint64_t width = trimmer.job().corpus().bytes / trimmer.partitions() / 128 + 1;
  CountMin documents(std::min<uint64_t>(width, resources.memory / 4 / kDepth / sizeof(uint32_t)),
                     kDepth);
  std::vector<uint64_t> hashes;
  NK_RETURN_IF_ERROR(for_each_section([&](std::span<const WideKey> keys, uint64_t) {
    hashes.clear();
    for (const WideKey line : keys) {
      if (!LineKey::Again(line)) hashes.push_back(LineKey::Hash(line));
    }
    documents.AddConservatively(hashes);
    return absl::OkStatus();
  }));
  std::vector<WideKey> likely;
  const uint32_t enough = trimmer.rules().boilerplate_documents;
  return for_each_section([&](std::span<const WideKey> keys, uint64_t offset) {
    likely.clear();
    for (const WideKey line : keys) {
      if (documents.Estimate(LineKey::Hash(line)) >= enough) likely.push_back(line);
    }
    return lines.Add(likely, offset);
  });
}

absl::Status FindBoilerplate(const Trimmer& trimmer, size_t partition,
                             const TaskResources& resources, Findings& found) {
  KeySorter lines(trimmer.job().paths().tasks(), resources.memory / 2);
  NK_RETURN_IF_ERROR(CollectLikelyLines(trimmer, partition, resources, lines));
  const size_t enough = trimmer.rules().boilerplate_documents;
  // A line's first occurrence in each document sorts before all its others, and they are counted.
  std::vector<uint64_t> waiting;
  while (const WideKey* next = lines.Peek()) {
    const WideKey first = *next;
    size_t documents = 1;
    waiting.clear();
    for (lines.Pop(); (next = lines.Peek()) && LineKey::Line(*next) == LineKey::Line(first);
         lines.Pop()) {
      documents += !LineKey::Again(*next);
      if (documents >= enough || !LineKey::Again(*next)) waiting.push_back(PositionOf(*next));
      if (documents < enough) continue;
      for (const uint64_t position : waiting)
        found.Add({position, PositionOf(first), LineKey::Words(first), Copy::Kind::kLine});
      waiting.clear();
    }
  }
  return lines.status();
}

}  // namespace

absl::Status PairChunks(const Trimmer& trimmer, size_t partition, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, trimmer.Counts());
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(trimmer.job().PathOf(kPairStage, partition),
                                         kFirstBox + 2 * counts.size()));
  Findings found(out, counts, resources.memory / 4);
  NK_RETURN_IF_ERROR(FindChunks(trimmer, partition, resources, found));
  if (trimmer.rules().boilerplate)
    NK_RETURN_IF_ERROR(FindBoilerplate(trimmer, partition, resources, found));
  NK_RETURN_IF_ERROR(found.Finish());
  return out.Commit();
}

}  // namespace nearkin
