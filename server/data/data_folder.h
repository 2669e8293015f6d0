// All that a server keeps, in a folder that only its owner can enter:
//
//   nearkin-server       says what the folder is. A running server holds a lock on it
//   server.db            accounts, tokens, jobs, and the school's courses, files and results
//   revision             eight bytes that change whenever a token's rights may have
//   indexes/USER/NAME/   an index like any other
//   jobs/ID/             a job's uploads and results
//   school/archive/      the index of the school's essays and libraries
//   school/meanings/     a cache of what their texts mean
//   school/uploads/ID/   files for a library, until they have been read
//   tmp/                 what requests are working on. It is emptied at each start
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "server/data/database.h"
#include "storage/files/file.h"

namespace nearkin::server {

// Thread-safe, and any number of processes may have one open.
class DataFolder {
 public:
  enum class IfVacant { kCreate, kFail };

  static constexpr std::string_view kArchivePath = "school/archive";
  static constexpr std::string_view kLibraryUploadsPath = "school/uploads";

  // Brings the database up to date.
  static absl::StatusOr<std::unique_ptr<DataFolder>> Open(const std::string& path, IfVacant vacant);
  ~DataFolder();

  // Fails unless there is nothing at `path`, or an empty folder. Makes it a private one.
  static absl::Status MakeVacant(const std::string& path);
  static absl::Status WriteMarker(const std::string& path);

  // Fails if another server runs here. Clears away what the last one left.
  absl::Status Claim();

  const std::string& path() const { return path_; }
  std::string DatabasePath() const { return path_ + "/server.db"; }
  std::string IndexesOf(std::string_view user) const;
  std::string JobsPath() const { return path_ + "/jobs"; }
  std::string JobPath(std::string_view id) const;
  std::string LibraryUploadsPath() const {
    return fmt::format("{}/{}", path_, kLibraryUploadsPath);
  }
  std::string LibraryUploadPath(std::string_view id) const {
    return fmt::format("{}/{}", LibraryUploadsPath(), id);
  }
  std::string TemporaryPath() const { return path_ + "/tmp"; }
  // A name in tmp/ that nothing has.
  std::string NewTemporaryPath() const { return UnfinishedName(TemporaryPath()); }
  // Takes a folder away in one durable step, and then erases it. A missing one is no error.
  absl::Status Erase(const std::string& folder) const;
  uint64_t FreeBytes() const;

  Database& database() const { return *database_; }
  // Costs a read of memory.
  uint64_t revision() const { return *revision_; }
  absl::Status AdvanceRevision() const;

 private:
  explicit DataFolder(std::string path) : path_(std::move(path)) {}

  const std::string path_;
  File marker_;
  std::unique_ptr<Database> database_;
  File revision_file_;
  const volatile uint64_t* revision_ = nullptr;
};

// The names in a folder, sorted. None if it is missing.
std::vector<std::string> ListFolder(const std::string& path);

// As the database keeps times: now, or so much later.
std::string Timestamp(std::chrono::seconds later = {});
inline std::string_view DayOf(std::string_view time) { return time.substr(0, time.find('T')); }

}  // namespace nearkin::server
