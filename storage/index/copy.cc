#include "storage/index/copy.h"

#include "storage/index/journal.h"
#include "storage/index/keys.h"
#include "storage/index/record_files.h"
#include "storage/index/store.h"

namespace nearkin {
namespace {

absl::Status CopyDatabase(const Snapshot& source, const IndexFolder& target, Observer& observer) {
  const Manifest& manifest = source.manifest();
  NK_RETURN_IF_ERROR(MakeFolder(target.staging()));
  SortedWriter out(target.staging() + "/copy", target.env);
  RecordWriter records(target.staging() + "/records", target.env, nullptr);
  std::vector<std::string> files;
  // Each segment gets files of its own, as a writer expects.
  std::optional<uint64_t> segment;
  Cursor cursor = source.database()->NewCursor();
  uint64_t documents = 0;
  NK_ASSIGN_OR_RETURN(bool more, cursor.Seek(""));
  while (more) {
    if (std::exchange(segment, SegmentOfKey(cursor.key())) != SegmentOfKey(cursor.key())) {
      NK_RETURN_IF_ERROR(out.Finish(files));
    }
    if (segment && manifest.Uses(*segment)) {
      NK_RETURN_IF_ERROR(out.Put(cursor.key(), cursor.value()));
    } else if (const auto number = NumberOfKey(cursor.key());
               number && !manifest.IsErasing(*number)) {
      NK_RETURN_IF_ERROR(records.Put(*number, cursor.value()));
      ++documents;
    }
    observer.Advance(cursor.value().size());
    NK_ASSIGN_OR_RETURN(more, cursor.Next());
  }
  NK_RETURN_IF_ERROR(source.CheckCount(documents));
  NK_RETURN_IF_ERROR(out.Finish(files));
  NK_ASSIGN_OR_RETURN(const std::vector<std::string> record_files, records.Finish());
  files.insert(files.begin(), record_files.begin(), record_files.end());
  NK_ASSIGN_OR_RETURN(const auto database, Database::OpenToWrite(target.database(), target.env));
  NK_RETURN_IF_ERROR(database->Ingest(files));
  return database->DeleteUnusedFiles();
}

absl::Status CopyIndex(const Snapshot& source, const IndexFolder& target, Observer& observer) {
  const Snapshot commit = source.Committed();
  if (commit.manifest().generation > 0) NK_RETURN_IF_ERROR(CopyDatabase(commit, target, observer));
  NK_RETURN_IF_ERROR(target.ClearLeftovers());
  if (!source.has_recent_changes()) return target.WriteMarker(commit.manifest());

  Journal journal(target, commit.manifest().journal);
  NK_RETURN_IF_ERROR(journal.Append(source.ChangesSince(commit)));
  NK_RETURN_IF_ERROR(journal.Sync());
  NK_RETURN_IF_ERROR(target.WriteMarker(commit.manifest()));
  // Or the copy would keep what the journal removed.
  NK_ASSIGN_OR_RETURN(const auto copy, Snapshot::Open(target, /*page_memory=*/0));
  Workers alone(1);
  return Store::Fold(*copy, journal.next_file(), alone).status();
}

}  // namespace

absl::Status Backup(const Snapshot& source, const IndexFolder& target, Observer& observer) {
  const absl::Status taken =
      BadRequest("{}: it already exists. A backup needs a new or empty folder.", target.path);
  if (!target.IsVacant()) return taken;
  NK_ASSIGN_OR_RETURN(const File lock, target.Create());
  if (!target.IsVacant()) return taken;  // Another writer came and went before the lock was taken.
  observer.Begin("copying", source.folder().BytesOnDisk(), Observer::Unit::kBytes);
  absl::Status status = CopyIndex(source, target, observer);
  if (!status.ok() && RemoveAll(target.marker()).ok()) {
    RemoveAll(target.database()).IgnoreError();
    RemoveAll(Journal::PathOf(target, source.manifest().journal)).IgnoreError();
    target.ClearLeftovers().IgnoreError();
  }
  return status;
}

}  // namespace nearkin
