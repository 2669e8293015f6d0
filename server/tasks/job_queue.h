// Tasks that outlive their request. A job is on disk before it is acknowledged, and one that a
// restart interrupts runs again.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "server/data/accounts.h"
#include "server/data/upload.h"
#include "server/tasks/task.h"

namespace nearkin::server {

struct JobRecord {
  std::string id;
  std::string state;  // queued, running, done, failed or cancelled.
  std::string index;
  std::string created;
  std::string finished;  // Empty until it has ended.
  std::string error;
  // These are JSON. The first is empty unless the job is running.
  std::string progress;
  std::string options;
  std::string notes;
  std::string problems;
};

// Thread-safe. A user reaches only their own jobs.
class JobQueue {
 public:
  // So that one long job does not hold everyone up.
  static constexpr int kAtOnce = 2;
  // A job that was running at so many crashes may be their cause.
  static constexpr int64_t kMostAttempts = 3;

  JobQueue(const DataFolder& data, const TaskRunner& runner, size_t most_waiting)
      : data_(data), database_(data.database()), runner_(runner), most_waiting_(most_waiting) {}
  ~JobQueue() { Stop(); }

  // Takes up the jobs that have not ended.
  absl::Status Start();
  // Running jobs are interrupted, and stay queued for the next start.
  void Stop();

  // These two never wait.
  absl::Status CheckRoom(const User& user);
  // How many are running, or else waiting.
  size_t Count(bool running);

  // Takes the upload's files. Gives the job's id.
  absl::StatusOr<std::string> Submit(const User& user, std::string_view kind,
                                     std::string_view options, std::string_view index,
                                     Upload& upload);
  absl::StatusOr<JobRecord> Find(const User& user, std::string_view id);
  // The newest first, without their messages.
  absl::StatusOr<std::vector<JobRecord>> List(const User& user, std::string_view kind, int64_t skip,
                                              int64_t limit);
  // Returns once the job has ended. One that had ended stays as it is.
  absl::Status Cancel(const User& user, std::string_view id);
  absl::Status Erase(const User& user, std::string_view id);

 private:
  struct Unfinished {
    std::string id;
    int64_t user = 0;
    bool running = false;
    std::atomic<bool> cancelled = false;
    TaskReport report;
  };
  using Place = std::list<Unfinished>::iterator;

  void Enqueue(std::string id, int64_t user);
  // The caller holds the mutex for these two.
  Place Locate(std::string_view id);
  Place ChooseNext();

  void Work();
  absl::Status Attempt(Unfinished& job);
  absl::Status RecordEnd(const Unfinished& job, const absl::Status& outcome);
  JobRecord RecordOf(const Row& row);

  const DataFolder& data_;
  Database& database_;
  const TaskRunner& runner_;
  const size_t most_waiting_;
  std::vector<std::thread> threads_;
  std::atomic<bool> stopping_ = false;

  std::mutex submit_mutex_;  // Held from the last look at the queue's room until the job is in it.
  std::mutex mutex_;         // Guards the list. It is never held while waiting for the disk.
  std::condition_variable changed_;
  std::list<Unfinished> unfinished_;  // The oldest first.
};

}  // namespace nearkin::server
