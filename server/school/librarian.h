// Reads what is uploaded to the school's libraries into the archive, in the background. An upload
// is on disk before it is acknowledged, is read again after a restart, and goes once it is read.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "server/data/upload.h"
#include "server/school/archive.h"
#include "server/tasks/task.h"

namespace nearkin::server {

// Thread-safe. Call none of these within a transaction.
class Librarian {
 public:
  Librarian(const DataFolder& data, const TaskRunner& runner, Archive& archive, uint64_t keep_free)
      : data_(data),
        database_(data.database()),
        runner_(runner),
        archive_(archive),
        keep_free_(keep_free) {}
  ~Librarian() { Stop(); }

  absl::Status Start();
  void Stop();

  // Takes the upload's files. `options` are a ReadOrder's.
  absl::Status Submit(int64_t library, std::string_view options, Upload& upload);
  // Its documents leave the archive at the Caretaker's next sweep. Stored results keep their
  // matches.
  absl::Status Remove(int64_t library);
  // As JSON. Nothing unless it is being read.
  std::optional<std::string> Progress(int64_t library);

 private:
  struct Reading {
    int64_t number;
    int64_t library;
    std::string folder;
    std::string options;
    TaskReport report;
  };

  void Work();
  absl::Status Attempt(Reading& reading);
  // Writes batches of documents into `folder`, and gives the size of all.
  absl::StatusOr<uint64_t> ReadIntoParts(Reading& reading, const std::string& folder);
  absl::Status AddPart(Reading& reading, const std::string& path);
  absl::Status RecordEnd(const Reading& reading, const absl::Status& outcome);
  bool IsUnwanted(const Reading& reading) const { return stopping_ || !Exists(reading.folder); }
  absl::Status CheckRoom() const;

  const DataFolder& data_;
  Database& database_;
  const TaskRunner& runner_;
  Archive& archive_;
  const uint64_t keep_free_;
  std::thread thread_;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool due_ = true;
  std::optional<Reading> reading_;
};

}  // namespace nearkin::server
