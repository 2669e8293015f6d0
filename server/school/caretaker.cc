#include "server/school/caretaker.h"

#include <ctime>
#include <filesystem>

#include "server/school/erasure.h"

namespace nearkin::server {
namespace {

constexpr uint64_t kMostRewrittenAtOnce = 256 << 20;  // That takes a few seconds.
constexpr std::chrono::seconds kLookEvery(2);
constexpr std::chrono::minutes kRetryAfter(5);  // Each try interrupts the checks.

// It changes at three in the morning.
int NightNumber() {
  const std::time_t time = std::time(nullptr) - std::chrono::seconds(std::chrono::hours(3)).count();
  std::tm local{};
  return localtime_r(&time, &local)->tm_yday;
}

}  // namespace

void Caretaker::Start() { thread_ = std::thread(&Caretaker::Work, this); }

void Caretaker::Stop() {
  if (const std::lock_guard lock(mutex_); stopping_.exchange(true)) return;
  stopped_.notify_all();
  if (thread_.joinable()) thread_.join();
}

absl::StatusOr<Caretaker::Outcome> Caretaker::Erase(Choice choose, bool dry_run) {
  Outcome outcome;
  const auto plan = [&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const ErasureRequest request, choose(database_));
    NK_ASSIGN_OR_RETURN(outcome.plan, PlanErasure(database_, request));
    return absl::OkStatus();
  };
  if (dry_run) {
    NK_RETURN_IF_ERROR(database_.Transact(plan));
    return outcome;
  }
  // No check is interrupted for a request that is refused.
  NK_RETURN_IF_ERROR(database_.Transact([&] { return choose(database_).status(); }));
  const std::lock_guard lock(erasing_);
  Checker::Hold hold = checker_.Interrupt();
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_RETURN_IF_ERROR(plan());
    return CarryOut(outcome.plan, database_, archive_);
  }));
  outcome.remains = Finish(std::move(hold));
  return outcome;
}

Caretaker::Remains Caretaker::Finish() {
  const std::lock_guard lock(erasing_);
  return Finish(checker_.Interrupt());
}

Caretaker::Remains Caretaker::Finish(Checker::Hold hold) {
  if (const absl::Status swept = Sweep(); !swept.ok()) {
    log_(fmt::format("an erasure is not finished, and will be tried again: {}", Message(swept)));
    return Remains::kTexts;
  }
  if (Size() > kMostRewrittenAtOnce) return Remains::kScraps;
  const absl::Status rewritten = Rewrite();
  hold.reset();
  if (rewritten.ok()) return Remains::kNothing;
  log_(fmt::format("the rewrite after an erasure waits for the night: {}", Message(rewritten)));
  return Remains::kScraps;
}

absl::Status Caretaker::Sweep() {
  NK_ASSIGN_OR_RETURN(const Row due, database_.QueryOne("SELECT unswept FROM school", {}));
  // The whole cache, since a check that was interrupted has left entries that no result names.
  absl::Status status = data_.Erase(archive_.meanings_path());
  status.Update(archive_.Prune([&] { return stopping_.load(); }));
  status.Update(database_.EmptyLog());
  NK_RETURN_IF_ERROR(status);
  return database_.Run("UPDATE school SET unswept = unswept - ?, rewrite_due = 1",
                       {due.Integer(0)});
}

uint64_t Caretaker::Size() const {
  std::error_code ignored;
  return std::filesystem::file_size(data_.DatabasePath(), ignored) + archive_.BytesOnDisk();
}

absl::Status Caretaker::Rewrite() {
  // SQLite makes a copy, and then writes that to its log.
  if (const uint64_t needed = 2 * Size(); data_.FreeBytes() < needed)
    return absl::ResourceExhaustedError(
        fmt::format("it needs {} MiB of free disk.", (needed >> 20) + 1));
  NK_RETURN_IF_ERROR(archive_.Compact([&] { return stopping_.load(); }));
  NK_RETURN_IF_ERROR(database_.Vacuum());
  return database_.Run("UPDATE school SET rewrite_due = 0");
}

absl::Status Caretaker::DoNightsWork() {
  const auto expired = [](Database& database) -> absl::StatusOr<ErasureRequest> {
    NK_ASSIGN_OR_RETURN(const Row days,
                        database.QueryOne("SELECT retention_days FROM school WHERE retention_days",
                                          {}, Missing("it is off.")));
    NK_ASSIGN_OR_RETURN(const Ids assignments, FindExpired(database, days.Integer(0)));
    if (assignments.empty()) return Missing("nothing is so old.");
    return ErasureRequest{.assignments = assignments, .by_retention = true};
  };
  const absl::StatusOr<Outcome> outcome = Erase(expired, /*dry_run=*/false);
  if (outcome.ok()) {
    log_(fmt::format("retention has erased {} assignments, with {} files",
                     outcome->plan.assignments.size(), outcome->plan.files.size()));
  }
  absl::Status status = absl::IsNotFound(outcome.status()) ? absl::OkStatus() : outcome.status();
  const std::lock_guard lock(erasing_);
  NK_ASSIGN_OR_RETURN(const Row due, database_.QueryOne("SELECT rewrite_due FROM school", {}));
  if (due.Flag(0)) status.Update(Rewrite());
  return status;
}

void Caretaker::Work() {
  std::chrono::steady_clock::time_point next_try;
  bool had_model = Archive::HasModel();
  for (int night = -1; !stopping_;) {
    // A command in the shell, or a server that was killed, may have left one unfinished.
    std::unique_lock erasing(erasing_);
    const bool unswept = database_.QueryOne("SELECT 1 FROM school WHERE unswept", {}).ok();
    if (unswept && std::chrono::steady_clock::now() >= next_try &&
        Finish(checker_.Interrupt()) == Remains::kTexts)
      next_try = std::chrono::steady_clock::now() + kRetryAfter;
    erasing.unlock();
    if (const int now = NightNumber(); std::exchange(night, now) != now) {
      if (const absl::Status done = DoNightsWork(); !done.ok())
        log_(fmt::format("the night's erasing has failed: {}", Message(done)));
    }
    if (const bool has_model = Archive::HasModel();
        std::exchange(had_model, has_model) != has_model) {
      log_(has_model ? "a model is installed, so checks compare by meaning too"
                     : "the model is gone");
      checker_.Wake();
    }
    std::unique_lock lock(mutex_);
    stopped_.wait_for(lock, kLookEvery, [&] { return stopping_.load(); });
  }
}

}  // namespace nearkin::server
