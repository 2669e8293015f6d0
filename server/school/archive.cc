#include "server/school/archive.h"

#include <charconv>
#include <map>

#include "core/base/hash.h"
#include "indexer/indexer.h"
#include "indexer/rebuild.h"
#include "indexer/upkeep.h"
#include "server/school/results.h"
#include "service/index/open_index.h"

namespace nearkin::server {
namespace {

constexpr std::string_view kLabelPrefix = "assignment:";

struct Essay {
  std::string author;
  const CheckedText* text;
  bool partial;
};

// By id.
std::map<std::string, Essay> ReadableEssays(const StoredResult& stored) {
  std::map<std::string, Essay> essays;
  for (size_t i = 0; i < stored.check.submissions.size(); ++i) {
    const Submission& submission = stored.check.submissions[i];
    if (submission.status == ReadStatus::kUnread || stored.files[i] == 0) continue;
    essays[std::to_string(stored.files[i])] = {EncodeAuthor(submission.author),
                                               &stored.check.texts[i],
                                               submission.status == ReadStatus::kPartial};
  }
  return essays;
}

}  // namespace

std::string Archive::LabelOf(int64_t assignment) {
  return fmt::format("{}{}", kLabelPrefix, assignment);
}

std::optional<int64_t> Archive::AssignmentOf(std::string_view label) {
  if (!label.starts_with(kLabelPrefix)) return std::nullopt;
  int64_t assignment = 0;
  std::from_chars(label.data() + kLabelPrefix.size(), label.data() + label.size(), assignment);
  return assignment;
}

bool Archive::HasModel() {
  const absl::StatusOr<ModelFolder> folder = ModelFolder::Choose("");
  return folder.ok() && folder->HasModel();
}

absl::Status Archive::MarkStale(int64_t assignment) {
  return database_.Run("INSERT INTO archive_work (assignment) VALUES (?)", {assignment});
}

absl::Status Archive::Update(Observer& observer, absl::FunctionRef<bool()> cancelled) {
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(50))) {
    if (cancelled()) return absl::CancelledError();
  }
  Workers workers;
  workers.set_interrupt([&] { return cancelled(); });
  const IndexOptions options = {.meaning = HasModel(), .cache = MeaningCache(meanings_path())};
  NK_RETURN_IF_ERROR(FollowModel(options, workers, observer));
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> stale,
      database_.Query("SELECT assignment, max(number) FROM archive_work GROUP BY assignment"));
  for (const Row& row : stale) {
    NK_RETURN_IF_ERROR(Reconcile(row.Integer(0), options, workers, observer));
    NK_RETURN_IF_ERROR(
        database_.Run("DELETE FROM archive_work WHERE assignment = ? AND number <= ?",
                      {row.Integer(0), row.Integer(1)}));
  }
  return absl::OkStatus();
}

absl::Status Archive::FollowModel(const IndexOptions& options, Workers& workers,
                                  Observer& observer) {
  const IndexFolder folder = {path()};
  if (folder.IsVacant()) return OpenIndex::CreateIfVacant(folder.path, options, workers, observer);
  std::string wanted;
  if (options.meaning == true) {
    NK_ASSIGN_OR_RETURN(const Encoder encoder, options.model.Get());
    wanted = encoder.fingerprint();
  }
  NK_ASSIGN_OR_RETURN(const Manifest manifest, folder.ReadMarker());
  if (manifest.parameters.model == wanted) return absl::OkStatus();
  return Rebuild(folder, options, /*accept_loss=*/false, workers, observer).status();
}

absl::Status Archive::Reconcile(int64_t assignment, const IndexOptions& options, Workers& workers,
                                Observer& observer) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> newest,
      database_.Query("SELECT r.id FROM results r JOIN assignments a ON a.id = "
                      "assignment WHERE a.id = ? AND archive ORDER BY r.id DESC LIMIT 1",
                      {assignment}));
  StoredResult stored;
  if (!newest.empty()) {
    NK_ASSIGN_OR_RETURN(stored, LoadResult(database_, newest[0].Integer(0)));
  }
  std::map<std::string, Essay> missing = ReadableEssays(stored);

  // What has not changed stays, so that a check that runs meanwhile finds it.
  const IndexFolder folder = {path()};
  const std::string label = LabelOf(assignment);
  std::vector<std::string> unwanted;
  {
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<Snapshot> index, Snapshot::Open(folder));
    NK_RETURN_IF_ERROR(index->ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
      if (record.label != label) return absl::OkStatus();
      const auto essay = missing.find(std::string(record.id));
      if (essay != missing.end() && essay->second.author == record.author &&
          HashBytes(essay->second.text->text) == record.text_hash) {
        missing.erase(essay);
      } else {
        unwanted.emplace_back(record.id);
      }
      return absl::OkStatus();
    }));
  }
  if (!unwanted.empty())
    NK_RETURN_IF_ERROR(RemoveDocuments(folder, label, unwanted, workers, observer).status());
  if (missing.empty()) return absl::OkStatus();

  std::vector<NewDocument> documents;
  for (const auto& [id, essay] : missing) {
    documents.push_back({.label = label,
                         .id = id,
                         .author = essay.author,
                         .text = essay.text->text,
                         .file_hash = essay.text->file_hash,
                         .partial = essay.partial});
  }
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<Indexer> indexer,
                      Indexer::Open(folder, options, /*replace=*/true, workers, observer));
  NK_RETURN_IF_ERROR(indexer->Add(documents));
  return indexer->Finish();
}

}  // namespace nearkin::server
