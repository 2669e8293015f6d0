#include "service/jobs/upkeep.h"

#include "indexer/rebuild.h"
#include "indexer/upkeep.h"
#include "service/field_groups.h"
#include "service/jobs/index.h"

namespace nearkin {

void VerifyRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  fields.Add("repair", &repair, "Rebuild the tables from the stored texts");
  fields.Add("accept_loss", &accept_loss, "Repair even if some stored texts are damaged");
}

absl::StatusOr<VerifyResult> RunJob(const VerifyRequest& request, const JobContext& context) {
  if (!request.repair) {
    if (request.accept_loss) return BadRequest("`accept_loss` goes with `repair`.");
    constexpr size_t kPageMemory = 16 << 20;  // Few pages are read twice.
    NK_ASSIGN_OR_RETURN(const auto index, OpenToSearch({request.folder}, context.workers,
                                                       context.observer, kPageMemory));
    NK_RETURN_IF_ERROR(Verify(*index, context.workers, context.observer));
    return VerifyResult{index->documents()};
  }
  NK_ASSIGN_OR_RETURN(
      const RebuildOutcome outcome,
      Rebuild({request.folder}, {}, request.accept_loss, context.workers, context.observer));
  if (outcome.lost > 0) {
    context.observer.Problem(
        Damaged("{}: documents lost: {}. Index the originals again; those still there are left as "
                "they are.",
                request.folder, outcome.lost));
  }
  return VerifyResult{outcome.documents, outcome.lost};
}

void CompactRequest::Declare(Fields& fields) { DeclareIndexFolder(fields, &folder); }

absl::StatusOr<CompactResult> RunJob(const CompactRequest& request, const JobContext& context) {
  const IndexFolder folder = {request.folder};
  const uint64_t before = folder.BytesOnDisk();
  NK_RETURN_IF_ERROR(Compact(folder, context.workers, context.observer));
  return CompactResult{before, folder.BytesOnDisk()};
}

void RetuneRequest::Declare(Fields& fields) {
  DeclareIndexFolder(fields, &folder);
  DeclareIndexOptions(fields, &changes);
}

absl::StatusOr<IndexSize> RunJob(const RetuneRequest& request, const JobContext& context) {
  const IndexFolder folder = {request.folder};
  NK_ASSIGN_OR_RETURN(
      const RebuildOutcome outcome,
      Rebuild(folder, request.changes, /*accept_loss=*/false, context.workers, context.observer));
  return IndexSize{outcome.documents, folder.BytesOnDisk()};
}

}  // namespace nearkin
