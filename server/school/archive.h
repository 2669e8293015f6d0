// The school's archive: one index of every assignment's essays, and of the libraries. An essay's id
// there is its file's, and its label names its assignment. The essays follow from the database, so
// a change there leaves a row in archive_work, and Update() makes the index agree.
#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/observer.h"
#include "server/data/data_folder.h"

namespace nearkin {
struct IndexOptions;
struct NewDocument;
class Workers;
}  // namespace nearkin

namespace nearkin::server {

// Thread-safe.
class Archive {
 public:
  // Under DATA.
  static constexpr std::string_view kMeaningsPath = "school/meanings";

  explicit Archive(const DataFolder& data) : data_(data), database_(data.database()) {}

  static std::string LabelOf(int64_t assignment);
  static std::optional<int64_t> AssignmentOf(std::string_view label);
  static std::optional<int64_t> LibraryOf(std::string_view label);
  // Whether checks look for leads.
  static bool HasModel();

  std::string path() const { return fmt::format("{}/{}", data_.path(), DataFolder::kArchivePath); }
  std::string meanings_path() const { return fmt::format("{}/{}", data_.path(), kMeaningsPath); }

  // Call it in the transaction that changes what the archive should hold of the assignment.
  absl::Status MarkStale(int64_t assignment);
  bool IsStale() { return database_.QueryOne("SELECT 1 FROM archive_work LIMIT 1", {}).ok(); }
  // Makes the index if there is none, gives it or takes from it the vectors of the installed model,
  // and does all of archive_work. When it returns, what was removed is in no file of the index.
  absl::Status Update(Observer& observer, absl::FunctionRef<bool()> cancelled);

  // It gives them the library's label, and lets every other use of the archive go first.
  absl::Status AddToLibrary(int64_t library, std::span<NewDocument> documents,
                            absl::FunctionRef<bool()> cancelled);
  absl::StatusOr<uint64_t> CountLibrary(int64_t library) const;

  // The half of Update() that removes, for libraries too. It needs no model, so that an erasure
  // neither waits for one nor fails with it. Hold the checker still.
  absl::Status Prune(absl::FunctionRef<bool()> cancelled);
  // Drops the hashes of what has been removed.
  absl::Status Compact(absl::FunctionRef<bool()> cancelled);
  uint64_t BytesOnDisk() const;

 private:
  // How much a use of the archive wants a library's reading to stand back.
  enum class Claim { kNone, kNextTurn, kAtOnce };

  absl::Status InTurn(Claim claim, absl::FunctionRef<bool()> cancelled,
                      absl::FunctionRef<absl::Status(Workers&)> work);
  IndexOptions Options() const;
  absl::Status FollowModel(const IndexOptions& options, Workers& workers, Observer& observer);
  absl::Status Reconcile(int64_t assignment, const IndexOptions& options, Workers& workers,
                         Observer& observer);

  const DataFolder& data_;
  Database& database_;
  std::timed_mutex mutex_;                       // Held by InTurn().
  std::array<std::atomic<int>, 3> claims_ = {};  // By Claim.
};

}  // namespace nearkin::server
