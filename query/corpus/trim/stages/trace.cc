#include "query/corpus/trim/origins.h"
#include "query/corpus/trim/stages/stages.h"

namespace nearkin {

absl::Status TraceOrigins(const Trimmer& trimmer, size_t, const TaskResources& resources) {
  const Job& job = trimmer.job();
  NK_ASSIGN_OR_RETURN(TaskWriter out,
                      TaskWriter::Create(job.PathOf(kTraceStage, 0), kFirstBox + trimmer.pieces()));
  Origins origins(job.paths().tasks(), resources.memory * 3 / 4);
  uint64_t copies = 0;
  for (size_t piece = 0; piece < trimmer.pieces(); ++piece) {
    ItemWriter<Copy> parts(out, kFirstBox + piece, 1, resources.memory / 4);
    NK_RETURN_IF_ERROR(
        ForEachSection(job.PathOf(kJoinStage, piece), kCoverKey, [&](std::string_view cover) {
          for (const Copy& copy : BytesAs<Copy>(cover)) {
            NK_RETURN_IF_ERROR(origins.Trace(copy, [&](const Copy& part) { parts.Add(0, part); }));
            ++copies;
          }
          return resources.workers.CheckInterrupt();
        }));
    NK_RETURN_IF_ERROR(parts.Finish());
  }
  NK_RETURN_IF_ERROR(WriteOne(out, kFiguresKey, copies));
  return out.Commit();
}

}  // namespace nearkin
