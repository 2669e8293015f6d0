#include "indexer/rebuild.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/bounded_pipeline.h"
#include "core/base/bytes.h"
#include "indexer/indexer.h"
#include "storage/files/temporary.h"
#include "storage/index/copy.h"
#include "storage/index/salvage.h"
#include "storage/index/turn.h"

namespace nearkin {
namespace {

absl::Status AddSalvaged(Salvage& salvage, Indexer& indexer, Workers& workers, Observer& observer) {
  constexpr size_t kRunBytes = 512 << 10;
  std::vector<std::string> runs(workers.slots());
  std::vector<RecordCodec> codecs(workers.slots());
  observer.Begin("rebuilding", salvage.manifest().text_bytes, Observer::Unit::kBytes);
  const bool same_model =
      indexer.snapshot().parameters().model == salvage.manifest().parameters.model;
  uint64_t text_bytes = 0;  // Of the run last filled.
  return BoundedPipeline(
      workers,
      [&](int slot) {
        runs[slot].clear();
        for (text_bytes = 0; runs[slot].size() + text_bytes < kRunBytes;) {
          const std::optional<std::string_view> record = salvage.Next();
          if (!record) break;
          PutString(runs[slot], *record);
          text_bytes += StoredRecord::Parse(*record).value_or(StoredRecord()).text_bytes;
        }
        return !runs[slot].empty();
      },
      [&](int) { return text_bytes; },
      [&](int slot) {
        for (ByteReader reader(runs[slot]); !reader.done();) {
          const std::optional<StoredRecord> record = StoredRecord::Parse(reader.String());
          const auto text = record ? codecs[slot].Text(*record) : std::nullopt;
          if (!text) continue;
          indexer.Prepare({.label = record->label,
                           .id = record->id,
                           .author = record->author,
                           .text = *text,
                           .fields = record->fields,
                           .vector = same_model ? record->vector : "",
                           .file_hash = record->file_hash,
                           .sentences = same_model ? record->sentences : ""},
                          slot);
          observer.Advance(text->size());
        }
        return absl::OkStatus();
      },
      [&](int slot) { return indexer.Flush(slot); },
      [&] {
        runs = std::vector<std::string>(workers.slots());
        codecs = std::vector<RecordCodec>(workers.slots());
      });
}

absl::StatusOr<Manifest> BuildAnew(Salvage& salvage, const IndexOptions& changes,
                                   const IndexFolder& target, Workers& workers,
                                   Observer& observer) {
  // Generations go on, so that the old marker is never ahead of the new database.
  Manifest first = {.generation = salvage.manifest().generation + 1,
                    .journal = salvage.manifest().journal};
  NK_ASSIGN_OR_RETURN(first.parameters, ChooseParameters(changes, &salvage.manifest().parameters));
  NK_ASSIGN_OR_RETURN(auto store, Store::Open(target, workers, &first));
  Indexer indexer(std::move(store), changes, /*replace=*/true, workers, observer);
  NK_RETURN_IF_ERROR(AddSalvaged(salvage, indexer, workers, observer));
  NK_RETURN_IF_ERROR(indexer.Finish());
  return indexer.snapshot().manifest();
}

absl::StatusOr<RebuildOutcome> RebuildAndReplace(const IndexFolder& folder,
                                                 const IndexOptions& changes, bool accept_loss,
                                                 Workers& workers, Observer& observer) {
  NK_RETURN_IF_ERROR(folder.ClearLeftovers());
  NK_ASSIGN_OR_RETURN(Salvage salvage, Salvage::Open(folder));
  const IndexFolder target = {folder.staging() + "/rebuilt", folder.env};
  NK_ASSIGN_OR_RETURN(const Manifest rebuilt,
                      BuildAnew(salvage, changes, target, workers, observer));
  const uint64_t expected = salvage.manifest().documents;
  if ((salvage.uncounted() > 0 || rebuilt.documents > expected) && !accept_loss) {
    return Damaged(
        "{}: its files hold documents that it has no account of, so nothing was changed. Restore a "
        "backup, or run `nearkin verify --repair --accept-loss` to keep all that can be read, and "
        "then check `nearkin list`.",
        folder.path);
  }
  const RebuildOutcome outcome = {rebuilt.documents,
                                  expected - std::min(expected, rebuilt.documents)};
  if (outcome.lost > 0 && !accept_loss) {
    return Damaged(
        "{}: the stored text of {} of its {} documents is damaged, so nothing was "
        "changed. Restore a backup, or run `nearkin verify --repair --accept-loss` to keep "
        "the rest and then index the originals again.",
        folder.path, outcome.lost, expected);
  }
  NK_RETURN_IF_ERROR(folder.TakeDatabase(target, rebuilt));
  return outcome;
}

absl::StatusOr<RebuildOutcome> RebuildLocked(const IndexFolder& folder, const IndexOptions& changes,
                                             bool accept_loss, Workers& workers,
                                             Observer& observer) {
  absl::StatusOr<RebuildOutcome> outcome =
      RebuildAndReplace(folder, changes, accept_loss, workers, observer);
  const absl::Status cleared = folder.ClearLeftovers();
  if (outcome.ok() && !cleared.ok()) return cleared;
  return outcome;
}

void NoteOtherRules(const IndexFolder& folder, std::string_view remedy, Observer& observer) {
  observer.Note(
      fmt::format("{}: it was built with other rules for words, so {}.", folder.path, remedy));
}

// Files written by anyone else, root included, could lock the owner out.
bool IsOurs(const IndexFolder& folder) {
  struct stat info {};
  return stat(folder.path.c_str(), &info) == 0 && info.st_uid == geteuid() &&
         (info.st_mode & S_IWUSR) != 0;
}

absl::StatusOr<std::unique_ptr<Snapshot>> OpenRebuiltCopy(const Snapshot& index,
                                                          const IndexFolder& copy,
                                                          size_t page_memory, Workers& workers,
                                                          Observer& observer) {
  NK_RETURN_IF_ERROR(Backup(index, copy, observer));
  NK_RETURN_IF_ERROR(Rebuild(copy, {}, /*accept_loss=*/false, workers, observer).status());
  NK_ASSIGN_OR_RETURN(Manifest manifest, copy.ReadMarker());
  NK_ASSIGN_OR_RETURN(auto database, Database::OpenToRead(copy.database(), nullptr));
  manifest.generation = index.manifest().generation;  // It stands for that commit.
  return std::make_unique<Snapshot>(index.folder(), std::move(database), std::move(manifest),
                                    page_memory);
}

}  // namespace

absl::StatusOr<RebuildOutcome> Rebuild(const IndexFolder& folder, const IndexOptions& changes,
                                       bool accept_loss, Workers& workers, Observer& observer) {
  const absl::Status marker = folder.ReadMarker().status();
  if (!marker.ok() && !absl::IsDataLoss(marker)) return marker;
  NK_ASSIGN_OR_RETURN(const File lock,
                      WhenFree(folder, workers, observer, [&] { return folder.Lock(); }));
  return RebuildLocked(folder, changes, accept_loss, workers, observer);
}

absl::Status RebuildForTheseRules(const IndexFolder& folder, Workers& workers, Observer& observer) {
  NoteOtherRules(folder, "its tables are being rebuilt", observer);
  return Rebuild(folder, {}, /*accept_loss=*/false, workers, observer).status();
}

absl::StatusOr<std::unique_ptr<Snapshot>> OpenToSearch(const IndexFolder& folder, Workers& workers,
                                                       Observer& observer, size_t page_memory) {
  NK_ASSIGN_OR_RETURN(auto index, Snapshot::Open(folder, page_memory));
  if (index->CheckAnalyzer().ok()) return index;
  // A search waits for no writer. Whatever else stops the rebuild, the copy below reports or
  // avoids.
  if (const absl::StatusOr<File> lock = folder.Lock(); lock.ok() && IsOurs(folder)) {
    NoteOtherRules(folder, "its tables are being rebuilt", observer);
    if (RebuildLocked(folder, {}, /*accept_loss=*/false, workers, observer).ok()) {
      return Snapshot::Open(folder, page_memory);
    }
  }
  NoteOtherRules(folder, "a temporary copy is being rebuilt: the index cannot be changed now",
                 observer);
  NK_ASSIGN_OR_RETURN(const std::string copy, MakeTemporaryFolder());
  auto rebuilt = OpenRebuiltCopy(*index, {copy}, page_memory, workers, observer);
  RemoveAll(copy).IgnoreError();  // Its files last as long as they are open.
  return rebuilt;
}

}  // namespace nearkin
