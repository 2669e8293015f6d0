// Erases, and sees to it that nothing of what was erased stays on the disk. That has three steps,
// and the database says which are still due, so that after a kill the next start takes them:
//
//   1. One transaction changes the database.
//   2. The sweep clears the archive, the cache of meanings and the database's log.
//   3. The rewrite makes the database and the archive's tables anew. Until then the first may have
//      scraps of moved rows in the unused parts of its pages, and the second hashes of wording.
//      It holds up all other work, so for a large school it waits for the night.
#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>

#include "server/school/checker.h"
#include "server/school/erasure_plan.h"

namespace nearkin::server {

// Thread-safe. Call none of these within a transaction.
class Caretaker {
 public:
  enum class Remains { kNothing, kScraps, kTexts };  // After step 3, 2 and 1.
  using Choice = absl::FunctionRef<absl::StatusOr<ErasureRequest>(Database&)>;

  struct Outcome {
    ErasurePlan plan;
    Remains remains = Remains::kNothing;
  };

  Caretaker(const DataFolder& data, Archive& archive, Checker& checker,
            std::function<void(std::string_view)> log)
      : data_(data),
        database_(data.database()),
        archive_(archive),
        checker_(checker),
        log_(std::move(log)) {}
  ~Caretaker() { Stop(); }

  // At once and then each night, it erases what is past the school's retention. It also has the
  // archive follow a model that is installed or removed.
  void Start();
  void Stop();

  // `choose` runs in a transaction, maybe twice. After an error nothing has been erased.
  absl::StatusOr<Outcome> Erase(Choice choose, bool dry_run);
  // Steps 2 and 3, for whoever has deleted rows and raised school.unswept.
  Remains Finish();

 private:
  void Work();
  absl::Status DoNightsWork();
  // The caller holds `erasing_` for these.
  Remains Finish(Checker::Hold hold);
  absl::Status Sweep();
  absl::Status Rewrite();
  uint64_t Size() const;

  const DataFolder& data_;
  Database& database_;
  Archive& archive_;
  Checker& checker_;
  const std::function<void(std::string_view)> log_;
  std::mutex erasing_;

  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace nearkin::server
