#include "server/school/checker.h"

#include <absl/cleanup/cleanup.h>

#include "indexer/input/streams/encoding.h"
#include "query/essays/stored/check_codec.h"
#include "server/school/results.h"
#include "server/school/students.h"
#include "server/tasks/job_queue.h"
#include "server/tasks/school_tasks.h"

namespace nearkin::server {
namespace {

// Copies the current files into `folder`, in the order of their names. An assignment without a
// roster gets the course's newest that has served in a check.
absl::Status CopyFiles(Database& database, int64_t assignment, const std::string& folder,
                       AssignmentOrder& order) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, database.Query(R"sql(
        WITH roster AS (
          SELECT f.id FROM files f JOIN assignments a ON a.id = assignment
          WHERE role = 'roster' AND course = (SELECT course FROM assignments WHERE id = ?1)
            AND (a.id = ?1 OR (state = 'current' AND error IS NULL
                 AND EXISTS (SELECT * FROM results WHERE assignment = a.id AND created >= added)))
          ORDER BY a.id = ?1 DESC, f.id DESC LIMIT 1)
        SELECT f.id, role, f.name, problem, corrected, s.id, s.name, s.author, assignment != ?1
        FROM files f LEFT JOIN students s ON s.id = student
        WHERE (assignment = ?1 OR f.id IN roster) AND state = 'current' ORDER BY f.name)sql",
                                                                  {assignment}));
  for (const Row& row : rows) {
    order.roster_is_borrowed |= row.Flag(8);
    SchoolFile& file = order.files.emplace_back(SchoolFile{
        row.Text(1), row.Text(2), fmt::format("{}/{}", folder, row.Integer(0)), row.Text(3)});
    if (row.Flag(4))
      file.author = row.Maybe(5) ? CorrectedAuthor(row.Integer(5), row.Text(6), row.Text(7)) : "";
    NK_ASSIGN_OR_RETURN(const Row content,
                        database.QueryOne("SELECT bytes FROM contents WHERE file = ?",
                                          {row.Integer(0)}, absl::CancelledError()));
    NK_ASSIGN_OR_RETURN(File copy, File::Create(file.path));
    NK_RETURN_IF_ERROR(copy.Write(*content.Maybe(0)));
  }
  return absl::OkStatus();
}

}  // namespace

void Checker::Start() {
  for (int i = 0; i < JobQueue::kAtOnce; ++i) threads_.emplace_back(&Checker::Work, this);
}

void Checker::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(stopping_, true)) return;
    for (auto& [assignment, running] : running_) running.cancelled = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

absl::Status Checker::MarkDue(Database& database, int64_t assignment, const User& user) {
  return database.Run(
      "UPDATE assignments SET asked = coalesce(asked, ?), asked_by = ?, attempts = 0, error = NULL "
      "WHERE id = ?",
      {Timestamp(), user.shown_name(), assignment});
}

void Checker::Wake(int64_t changed) {
  const std::lock_guard lock(mutex_);
  if (const auto found = running_.find(changed); found != running_.end())
    found->second.doubted = true;
  archive_due_ = true;
  changed_.notify_all();
}

Checker::Hold Checker::Interrupt() {
  std::unique_lock lock(mutex_);
  ++holds_;
  for (auto& [assignment, running] : running_) running.cancelled = true;
  changed_.wait(lock, [&] { return running_.empty(); });
  return {this, [](Checker* checker) {
            const std::lock_guard releasing(checker->mutex_);
            --checker->holds_;
            checker->archive_due_ = true;
            checker->changed_.notify_all();
          }};
}

std::optional<std::string> Checker::Progress(int64_t assignment) {
  const std::lock_guard lock(mutex_);
  const auto found = running_.find(assignment);
  if (found == running_.end()) return std::nullopt;
  return found->second.report.Progress();
}

int64_t Checker::ChooseNext() {
  const auto due =
      database_.Query("SELECT id FROM assignments WHERE asked IS NOT NULL ORDER BY asked, id");
  for (const Row& row : due.value_or(std::vector<Row>())) {
    if (!running_.contains(row.Integer(0))) return row.Integer(0);
  }
  return 0;
}

void Checker::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    int64_t next = 0;
    changed_.wait(lock, [&] {
      return stopping_ || (holds_ == 0 &&
                           ((next = ChooseNext()) != 0 || (archive_due_ && !running_.contains(0))));
    });
    if (stopping_) return;
    archive_due_ = next != 0;
    Running& running = running_[next];
    lock.unlock();
    bool recorded = true;
    if (next == 0) {
      // If this fails, the next check meets the same fault and reports it.
      if (archive_.IsStale())
        archive_.Update(running.report, [&] { return running.cancelled.load(); }).IgnoreError();
    } else if (const absl::Status outcome = Attempt(next, running); !outcome.ok()) {
      recorded = RecordFailure(next, outcome).ok();
    }
    lock.lock();
    running_.erase(next);
    archive_due_ |= next != 0;
    changed_.notify_all();
    // On a full disk the check stays due.
    if (!recorded) changed_.wait_for(lock, std::chrono::seconds(5), [&] { return stopping_; });
  }
}

absl::Status Checker::Attempt(int64_t assignment, Running& running) {
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database_.QueryOne("UPDATE assignments SET attempts = attempts + 1 WHERE id = ? RETURNING "
                         "revision, attempts, own_work, folder_per_student, "
                         "(SELECT sample FROM courses WHERE courses.id = course)",
                         {assignment}, absl::CancelledError()));
  if (row.Integer(1) > JobQueue::kMostAttempts)
    return BadInput("the check was cut short {} times. Check again.", JobQueue::kMostAttempts);
  const auto still_wanted = [&] {
    return database_
        .QueryOne("SELECT 1 FROM assignments WHERE id = ? AND revision = ? AND asked IS NOT NULL",
                  {assignment, row.Integer(0)}, absl::CancelledError())
        .status();
  };
  const auto cancelled = [&] {
    if (running.doubted.exchange(false) && !still_wanted().ok()) running.cancelled = true;
    return running.cancelled.load();
  };

  const bool sample = row.Flag(4);
  if (!sample) NK_RETURN_IF_ERROR(archive_.Update(running.report, cancelled));
  const std::string folder = data_.NewTemporaryPath();
  NK_RETURN_IF_ERROR(MakeFolder(folder));
  const absl::Cleanup remove = [&] { RemoveAll(folder).IgnoreError(); };
  AssignmentOrder order = {.label = Archive::LabelOf(assignment),
                           .own_work = row.Flag(2),
                           .folder_per_student = row.Flag(3),
                           .meaning = Archive::HasModel()};
  NK_RETURN_IF_ERROR(CopyFiles(database_, assignment, folder, order));
  const Task task = {.kind = std::string(Task::kAssignment),
                     .options = order.Encode(),
                     .output = archive_.meanings_path(),
                     .index = sample ? "" : archive_.path()};
  CheckResult check;
  const auto take = [&](std::string_view bytes) -> absl::Status {
    NK_ASSIGN_OR_RETURN(check, DecodeCheck(bytes));
    return absl::OkStatus();
  };
  const absl::Status outcome = runner_.Run(task, running.report, take, cancelled);
  return database_.Transact([&] {
    // Neither the result nor the failure of files that have changed since is worth having.
    NK_RETURN_IF_ERROR(still_wanted());
    NK_RETURN_IF_ERROR(outcome);
    NK_RETURN_IF_ERROR(StoreResult(database_, assignment, std::move(check)));
    NK_RETURN_IF_ERROR(archive_.MarkStale(assignment));
    return database_.Run("UPDATE assignments SET asked = NULL, attempts = 0 WHERE id = ?",
                         {assignment});
  });
}

absl::Status Checker::RecordFailure(int64_t assignment, const absl::Status& failure) {
  if (absl::IsAborted(failure)) return absl::OkStatus();  // It is still due.
  if (absl::IsCancelled(failure)) {
    return database_.Run("UPDATE assignments SET attempts = max(attempts - 1, 0) WHERE id = ?",
                         {assignment});
  }
  const bool full = absl::IsResourceExhausted(failure);
  return database_.Run(
      "UPDATE assignments SET asked = NULL, attempts = 0, error = ? WHERE id = ?",
      {full ? "the server's disk is full. Tell your administrator, and check again afterwards."
            : EscapeName(Message(failure)),
       assignment});
}

}  // namespace nearkin::server
