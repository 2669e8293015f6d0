// What all requests share. Each member is thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "server/api/endpoint.h"
#include "server/api/log.h"
#include "server/api/metrics.h"
#include "server/api/sign_in_limits.h"
#include "server/data/account_links.h"
#include "server/data/indexes.h"
#include "server/http/connection.h"
#include "server/http/thread_pool.h"
#include "server/school/caretaker.h"
#include "server/school/checker.h"
#include "server/school/librarian.h"
#include "server/tasks/job_queue.h"

namespace nearkin::server {

struct Application {
  // `program` is this one's path, for its tasks.
  Application(const ServeRequest& settings, const DataFolder& data, Traffic& traffic, Log& log,
              std::string program);
  // Ends all that is under way, and closes the indexes.
  void Stop();
  ThreadPool& lane(Lane which) { return lanes[static_cast<int>(which)]; }

  const ServeRequest& settings;
  const DataFolder& data;
  Traffic& traffic;
  Log& log;
  std::vector<std::string> hosts;  // What a Host header may name, in lower case.

  Accounts accounts{data};
  AccountLinks account_links{data, accounts};
  SignInLimits sign_ins;
  Indexes indexes{data};
  TaskRunner tasks;
  JobQueue jobs{data, tasks, static_cast<size_t>(settings.max_queued_jobs)};
  Archive archive{data};
  Checker checker{data, tasks, archive};
  Librarian librarian{data, tasks, archive, settings.keep_free};
  Caretaker caretaker{data, archive, checker, [this](std::string_view line) { log.Write(line); }};
  Metrics metrics;
  std::array<ThreadPool, 4> lanes;
  std::atomic<bool> out_of_time = false;  // The server is stopping, and can wait no longer.
};

}  // namespace nearkin::server
