#include "server/school/archive.h"

#include <absl/cleanup/cleanup.h>

#include <charconv>
#include <map>
#include <set>
#include <thread>
#include <tuple>

#include "core/base/hash.h"
#include "indexer/indexer.h"
#include "indexer/rebuild.h"
#include "indexer/upkeep.h"
#include "server/school/results.h"
#include "server/tasks/school_tasks.h"
#include "service/index/open_index.h"

namespace nearkin::server {
namespace {

constexpr std::string_view kLabelPrefix = "assignment:";
constexpr std::chrono::milliseconds kLookEvery(50);

std::optional<int64_t> NumberAfter(std::string_view prefix, std::string_view label) {
  if (!label.starts_with(prefix)) return std::nullopt;
  int64_t number = 0;
  std::from_chars(label.data() + prefix.size(), label.data() + label.size(), number);
  return number;
}

std::string LabelOfLibrary(int64_t library) { return fmt::format("{}{}", kLibraryPrefix, library); }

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

// The result whose essays the archive should hold; an empty one if it should hold none.
absl::StatusOr<StoredResult> LoadArchived(Database& database, int64_t assignment) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> newest,
      database.Query("SELECT r.id FROM results r JOIN assignments a ON a.id = "
                     "assignment WHERE a.id = ? AND archive ORDER BY r.id DESC LIMIT 1",
                     {assignment}));
  if (newest.empty()) return StoredResult();
  return LoadResult(database, newest[0].Integer(0));
}

// Which records the database still accounts for.
class Wanted {
 public:
  static absl::StatusOr<Wanted> Read(Database& database) {
    Wanted wanted;
    NK_ASSIGN_OR_RETURN(const std::vector<Row> libraries,
                        database.Query("SELECT id FROM libraries"));
    for (const Row& row : libraries) wanted.whole_.insert(LabelOfLibrary(row.Integer(0)));
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> assignments,
        database.Query("SELECT id, id IN (SELECT assignment FROM archive_work) FROM assignments"));
    for (const Row& row : assignments) {
      const std::string label = Archive::LabelOf(row.Integer(0));
      if (!row.Flag(1)) {
        wanted.whole_.insert(label);
        continue;
      }
      NK_ASSIGN_OR_RETURN(const StoredResult stored, LoadArchived(database, row.Integer(0)));
      for (const auto& [id, essay] : ReadableEssays(stored))
        wanted.essays_.emplace(label, id, essay.author);
    }
    return wanted;
  }

  bool Has(const StoredRecord& record) const {
    return whole_.contains(record.label) ||
           essays_.contains(Key(record.label, record.id, record.author));
  }

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  // Label, id and author.

  std::set<std::string, std::less<>> whole_;  // Labels.
  std::set<Key> essays_;
};

}  // namespace

std::string Archive::LabelOf(int64_t assignment) {
  return fmt::format("{}{}", kLabelPrefix, assignment);
}

std::optional<int64_t> Archive::AssignmentOf(std::string_view label) {
  return NumberAfter(kLabelPrefix, label);
}

std::optional<int64_t> Archive::LibraryOf(std::string_view label) {
  return NumberAfter(kLibraryPrefix, label);
}

bool Archive::HasModel() {
  const absl::StatusOr<ModelFolder> folder = ModelFolder::Choose("");
  return folder.ok() && folder->HasModel();
}

absl::Status Archive::MarkStale(int64_t assignment) {
  return database_.Run("INSERT INTO archive_work (assignment) VALUES (?)", {assignment});
}

absl::Status Archive::InTurn(Claim claim, absl::FunctionRef<bool()> cancelled,
                             absl::FunctionRef<absl::Status(Workers&)> work) {
  std::atomic<int>& claims = claims_[static_cast<int>(claim)];
  ++claims;
  const absl::Cleanup withdraw = [&] { --claims; };
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!lock.try_lock_for(kLookEvery)) {
    if (cancelled()) return absl::CancelledError();
  }
  Workers workers;
  workers.set_interrupt([&] { return cancelled(); });
  return work(workers);
}

IndexOptions Archive::Options() const {
  return {.meaning = HasModel(), .cache = MeaningCache(meanings_path())};
}

absl::Status Archive::Update(Observer& observer, absl::FunctionRef<bool()> cancelled) {
  return InTurn(Claim::kNextTurn, cancelled, [&](Workers& workers) {
    const IndexOptions options = Options();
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
  });
}

absl::Status Archive::AddToLibrary(int64_t library, std::span<NewDocument> documents,
                                   absl::FunctionRef<bool()> cancelled) {
  const std::string label = LabelOfLibrary(library);
  for (NewDocument& document : documents) document.label = label;
  const auto add = [&](Workers& workers) {
    // Prune() may have come and gone since the library was removed.
    NK_RETURN_IF_ERROR(database_
                           .QueryOne("SELECT 1 FROM libraries WHERE id = ?", {library},
                                     Missing("it has been removed."))
                           .status());
    Observer nobody;
    IndexOptions options = Options();
    NK_RETURN_IF_ERROR(FollowModel(options, workers, nobody));
    options.cache = MeaningCache();  // A library would push every essay out of it.
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<Indexer> indexer,
                        Indexer::Open({path()}, options, /*replace=*/false, workers, nobody));
    NK_RETURN_IF_ERROR(indexer->Add(documents));
    return indexer->Finish();
  };
  const auto is_claimed = [&](Claim claim) { return claims_[static_cast<int>(claim)] > 0; };
  while (!cancelled()) {
    if (is_claimed(Claim::kNextTurn) || is_claimed(Claim::kAtOnce)) {
      std::this_thread::sleep_for(kLookEvery);
      continue;
    }
    const absl::Status status = InTurn(
        Claim::kNone, [&] { return cancelled() || is_claimed(Claim::kAtOnce); }, add);
    if (!absl::IsCancelled(status)) return status;
  }
  return absl::CancelledError();
}

absl::StatusOr<uint64_t> Archive::CountLibrary(int64_t library) const {
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<Snapshot> index, Snapshot::Open({path()}));
  const std::string label = LabelOfLibrary(library);
  uint64_t count = 0;
  NK_RETURN_IF_ERROR(index->ForEachRecord([&](DocumentNumber, const StoredRecord& record) {
    count += record.label == label;
    return absl::OkStatus();
  }));
  return count;
}

absl::Status Archive::Prune(absl::FunctionRef<bool()> cancelled) {
  return InTurn(Claim::kAtOnce, cancelled, [&](Workers& workers) {
    const IndexFolder folder = {path()};
    if (folder.IsVacant()) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(const Wanted wanted, Wanted::Read(database_));
    Observer nobody;
    return RemoveWhere(
               folder, [&](const StoredRecord& record) { return !wanted.Has(record); }, workers,
               nobody)
        .status();
  });
}

absl::Status Archive::Compact(absl::FunctionRef<bool()> cancelled) {
  return InTurn(Claim::kAtOnce, cancelled, [&](Workers& workers) {
    const IndexFolder folder = {path()};
    Observer nobody;
    return folder.IsVacant() ? absl::OkStatus() : nearkin::Compact(folder, workers, nobody);
  });
}

uint64_t Archive::BytesOnDisk() const { return IndexFolder{path()}.BytesOnDisk(); }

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
  NK_ASSIGN_OR_RETURN(const StoredResult stored, LoadArchived(database_, assignment));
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
