#include <algorithm>
#include <vector>

#include "query/corpus/trim/stages/stages.h"

namespace nearkin {
namespace {

// Gives each repeated word one source, from as few passages as can be, and lists what must be
// confirmed. Passages come in order of position.
class Cover {
 public:
  // A reference is never cut, so it needs no cover.
  Cover(ItemWriter<Copy>& out, bool reference) : out_(out), reference_(reference) {}

  void Add(const Copy& passage) {
    if (passage.position > covered_) Finish();
    // Other windows were not looked for in a chunk, and lines were counted, on trust in their
    // hashes. A window's hash matters only if it is used.
    if (passage.kind != Copy::Kind::kWindow) out_.Add(kUnconfirmedKey, passage);
    if (reference_) return;
    covered_ = std::max(covered_, passage.position);
    if (passage.end() > std::max(covered_, farthest_.end())) farthest_ = passage;
  }

  void Finish() {
    if (farthest_.end() <= covered_) return;
    if (farthest_.kind == Copy::Kind::kWindow) out_.Add(kUnconfirmedKey, farthest_);
    const auto known = static_cast<uint32_t>(covered_ - farthest_.position);
    out_.Add(kCoverKey,
             {covered_, farthest_.source + known, farthest_.words - known, farthest_.kind});
    covered_ = farthest_.end();
  }

 private:
  ItemWriter<Copy>& out_;
  bool reference_;
  uint64_t covered_ = 0;
  Copy farthest_;  // Of the passages that begin no later than covered_.
};

}  // namespace

absl::Status JoinCopies(const Trimmer& trimmer, size_t piece, const TaskResources& resources) {
  KeySorter copies(trimmer.job().paths().tasks(), resources.memory * 3 / 4);
  for (const std::string_view stage : {kPairStage, kMatchStage}) {
    NK_RETURN_IF_ERROR(
        CollectKeys(trimmer, stage, trimmer.partitions(), kFirstBox + piece, resources, copies));
  }
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(trimmer.job().PathOf(kJoinStage, piece), 2));
  ItemWriter<Copy> items(out, 0, 2, resources.memory / 4);
  Cover cover(items, trimmer.job().corpus().pieces[piece].reference);
  std::vector<Copy> lines;  // Those that begin within the passage in hand.
  while (copies.Peek() != nullptr) {
    Copy passage = Copy::Of(*copies.Peek());
    lines.clear();
    for (copies.Pop(); !passage.is_line() && copies.Peek(); copies.Pop()) {
      const Copy next = Copy::Of(*copies.Peek());
      if (next.is_line() && next.position < passage.end()) {
        lines.push_back(next);
        continue;
      }
      if (next.is_line() || !passage.RunsInto(next)) break;
      passage.words = next.end() - passage.position;
      passage.kind = std::max(passage.kind, next.kind);
    }
    cover.Add(passage);
    for (const Copy& line : lines) cover.Add(line);
  }
  cover.Finish();
  NK_RETURN_IF_ERROR(copies.status());
  NK_RETURN_IF_ERROR(items.Finish());
  return out.Commit();
}

}  // namespace nearkin
