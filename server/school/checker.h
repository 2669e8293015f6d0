// Checks the assignments that are due, in the background. That one is due is in the database, so a
// check that a restart interrupts runs again.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/data/accounts.h"
#include "server/school/archive.h"
#include "server/tasks/task.h"

namespace nearkin::server {

// Thread-safe. Call none of these within a transaction.
class Checker {
 public:
  // While one lives, no check runs and none has a copy of any file.
  using Hold = std::unique_ptr<Checker, void (*)(Checker*)>;

  Checker(const DataFolder& data, const TaskRunner& runner, Archive& archive)
      : data_(data), database_(data.database()), runner_(runner), archive_(archive) {}
  ~Checker() { Stop(); }

  void Start();
  // Running checks are interrupted, and stay due.
  void Stop();

  // Within the transaction that changed the files. Call Wake() after it.
  static absl::Status MarkDue(Database& database, int64_t assignment, const User& user);
  // Looks for checks and archive work. A running check of `changed` is ended, if it is out of date.
  void Wake(int64_t changed = 0);
  // Waits for the running checks to be interrupted. They run again afterwards.
  Hold Interrupt();

  // As JSON. Nothing unless the assignment is being checked.
  std::optional<std::string> Progress(int64_t assignment);

 private:
  struct Running {
    std::atomic<bool> cancelled = false;
    std::atomic<bool> doubted = false;  // The assignment may have changed.
    TaskReport report;
  };

  void Work();
  // The caller holds the mutex. 0 if no check is due.
  int64_t ChooseNext();
  absl::Status Attempt(int64_t assignment, Running& running);
  absl::Status RecordFailure(int64_t assignment, const absl::Status& failure);

  const DataFolder& data_;
  Database& database_;
  const TaskRunner& runner_;
  Archive& archive_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  int holds_ = 0;
  bool archive_due_ = true;
  std::map<int64_t, Running> running_;  // By assignment; 0 for work on the archive alone.
};

}  // namespace nearkin::server
