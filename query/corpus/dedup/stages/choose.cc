#include <algorithm>
#include <utility>

#include "core/base/sort.h"
#include "query/corpus/dedup/containment.h"
#include "query/corpus/dedup/stages/stages.h"

namespace nearkin {
namespace {

// Chooses for some of a piece's records. A document of 100 shingles, of which 90 are in others too,
// needs 80 in one match. So that match has one of any 11 of the 90, and the rarest are taken.
class Chooser {
 public:
  Chooser(const DedupJob& job, size_t piece, TaskWriter& out, const TaskResources& resources)
      : job_(job), piece_(piece), out_(out), resources_(resources) {}

  absl::Status Run(uint64_t first, uint64_t count) {
    first_ = first;
    records_.assign(count, {});
    NK_RETURN_IF_ERROR(
        ForEachMessage(job_.PathOf(kSketchStage, piece_), kRecordsKey, [&](std::string_view bytes) {
          const auto [record, shingles] = LoadFixed<SizedRecord>(bytes.data());
          if (record - first < count)
            records_[record - first].least =
                LeastContained(shingles, job_.plan().lowest_threshold());
          return absl::OkStatus();
        }));
    NK_RETURN_IF_ERROR(
        ForEachShared(0, count, [](Record& record, const SharedShingle&) { ++record.shared; }));

    const size_t most_held = resources_.memory / 2 / sizeof(SharedShingle);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
      size_t held = 0;
      for (; end < count && held < most_held; ++end) {
        Record& record = records_[end];
        if (record.shared < record.least) record.shared = 0;
        record.next = held;
        held += record.shared;
      }
      if (held > 0) NK_RETURN_IF_ERROR(Choose(begin, end, held));
    }
    return absl::OkStatus();
  }

  struct Record {
    uint32_t least = 0;   // The shingles that a match holds.
    uint32_t shared = 0;  // With any other document; 0 once they are known to be too few.
    uint64_t next = 0;    // Where its next one goes.
  };

 private:
  absl::Status ForEachShared(size_t begin, size_t end, const auto& visit) {
    for (size_t partition = 0; partition < job_.plan().partitions; ++partition) {
      NK_RETURN_IF_ERROR(resources_.workers.CheckInterrupt());
      NK_RETURN_IF_ERROR(
          ForEachSection(job_.PathOf(kCountStage, partition), piece_, [&](std::string_view bytes) {
            for (const SharedShingle& shingle : BytesAs<SharedShingle>(bytes)) {
              const uint64_t place = shingle.record - first_;
              if (place >= begin && place < end) visit(records_[place], shingle);
            }
            return absl::OkStatus();
          }));
    }
    return absl::OkStatus();
  }

  absl::Status Choose(size_t begin, size_t end, size_t held) {
    Buffer<SharedShingle> shingles(held);
    NK_RETURN_IF_ERROR(ForEachShared(begin, end, [&](Record& record, const SharedShingle& shingle) {
      if (record.shared > 0) shingles[record.next++] = shingle;
    }));
    std::vector<std::vector<uint64_t>> chosen(job_.plan().partitions);
    for (const Record& record : std::span(records_).subspan(begin, end - begin)) {
      if (record.shared == 0) continue;
      const auto own = std::span(shingles).subspan(record.next - record.shared, record.shared);
      const size_t count = record.shared - record.least + 1;
      std::ranges::nth_element(own, own.begin() + count - 1, {}, [](const SharedShingle& each) {
        return std::pair<uint64_t, uint64_t>(each.holders, each.key);
      });
      for (const SharedShingle& each : own.first(count))
        chosen[each.key & kPlaceMask].push_back(each.key);
    }
    for (size_t partition = 0; partition < chosen.size(); ++partition) {
      chosen[partition].resize(SortDistinct(chosen[partition]));
      NK_RETURN_IF_ERROR(out_.Add(partition, AsBytes(chosen[partition])));
    }
    return absl::OkStatus();
  }

  const DedupJob& job_;
  size_t piece_;
  TaskWriter& out_;
  const TaskResources& resources_;
  uint64_t first_ = 0;
  std::vector<Record> records_;
};

}  // namespace

absl::Status ChooseInPiece(const DedupJob& job, size_t piece, const TaskResources& resources) {
  NK_ASSIGN_OR_RETURN(const auto counts, job.Counts());
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kChooseStage, piece), job.plan().partitions));
  // Nothing removes a reference.
  const uint64_t records = job.corpus().pieces[piece].reference ? 0 : counts[piece].records;
  const uint64_t at_once = resources.memory / 8 / sizeof(Chooser::Record);
  Chooser chooser(job, piece, out, resources);
  for (uint64_t first = 0; first < records; first += at_once)
    NK_RETURN_IF_ERROR(chooser.Run(first, std::min(at_once, records - first)));
  resources.observer.Advance(job.corpus().pieces[piece].bytes);
  return out.Commit();
}

}  // namespace nearkin
