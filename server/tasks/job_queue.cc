#include "server/tasks/job_queue.h"

#include <algorithm>
#include <set>

#include "indexer/input/streams/encoding.h"
#include "server/data/secrets.h"

namespace nearkin::server {
namespace {

constexpr size_t kIdBytes = 12;
constexpr std::string_view kColumns = "id, state, index_name, created, finished, error, options";

}  // namespace

absl::Status JobQueue::Start() {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query("SELECT id, user, finished IS NULL FROM jobs ORDER BY number"));
  std::set<std::string> known;
  for (const Row& row : rows) {
    known.insert(row.Text(0));
    if (row.Flag(2)) Enqueue(row.Text(0), row.Integer(1));
  }
  // What was never acknowledged, or was being erased.
  for (const std::string& id : ListFolder(data_.JobsPath())) {
    if (!known.contains(id)) NK_RETURN_IF_ERROR(RemoveAll(data_.JobPath(id)));
  }
  for (int i = 0; i < kAtOnce; ++i) threads_.emplace_back(&JobQueue::Work, this);
  return absl::OkStatus();
}

void JobQueue::Stop() {
  if (const std::lock_guard lock(mutex_); stopping_.exchange(true)) return;
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

absl::Status JobQueue::CheckRoom(const User& user) {
  const std::lock_guard lock(mutex_);
  const auto waits = [&](const Unfinished& job) { return job.user == user.id && !job.running; };
  if (static_cast<size_t>(std::ranges::count_if(unfinished_, waits)) < most_waiting_)
    return absl::OkStatus();
  return Busy("you have {} checks waiting, which is the limit. Try again when one has ended.",
              most_waiting_);
}

size_t JobQueue::Count(bool running) {
  const std::lock_guard lock(mutex_);
  return std::ranges::count(unfinished_, running, &Unfinished::running);
}

absl::StatusOr<std::string> JobQueue::Submit(const User& user, std::string_view kind,
                                             std::string_view options, std::string_view index,
                                             Upload& upload) {
  const std::string id = RandomHex(kIdBytes), folder = data_.JobPath(id);
  const absl::Status status = [&] {
    NK_RETURN_IF_ERROR(MakeFolder(folder));
    NK_RETURN_IF_ERROR(upload.KeepAs(folder + "/uploads"));
    NK_RETURN_IF_ERROR(SyncParent(folder));
    const std::lock_guard submitting(submit_mutex_);
    NK_RETURN_IF_ERROR(CheckRoom(user));
    NK_RETURN_IF_ERROR(
        database_.Run("INSERT INTO jobs (id, user, kind, options, index_name, state, created) "
                      "VALUES (?, ?, ?, ?, ?, 'queued', ?)",
                      {id, user.id, kind, options, index, Timestamp()}));
    Enqueue(id, user.id);
    return absl::OkStatus();
  }();
  if (status.ok()) return id;
  RemoveAll(folder).IgnoreError();
  return status;
}

void JobQueue::Enqueue(std::string id, int64_t user) {
  const std::lock_guard lock(mutex_);
  Unfinished& job = unfinished_.emplace_back();
  job.id = std::move(id);
  job.user = user;
  changed_.notify_all();
}

JobQueue::Place JobQueue::Locate(std::string_view id) {
  return std::ranges::find(unfinished_, id, &Unfinished::id);
}

JobRecord JobQueue::RecordOf(const Row& row) {
  JobRecord record = {row.Text(0), row.Text(1), row.Text(2), row.Text(3), row.Text(4), row.Text(5)};
  record.options = row.Text(6);
  if (record.state != "running") return record;
  const std::lock_guard lock(mutex_);
  const auto job = Locate(record.id);
  if (job == unfinished_.end()) return record;  // It has ended this moment.
  if (job->running) {
    record.progress = job->report.Progress();
  } else {
    record.state = "queued";  // It was running when the server was killed.
  }
  return record;
}

absl::StatusOr<JobRecord> JobQueue::Find(const User& user, std::string_view id) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query(
          fmt::format("SELECT {}, notes, problems FROM jobs WHERE id = ? AND user = ?", kColumns),
          {id, user.id}));
  if (rows.empty()) return Missing("you have no check {}.", id);
  JobRecord record = RecordOf(rows[0]);
  record.notes = rows[0].Text(7);
  record.problems = rows[0].Text(8);
  return record;
}

absl::StatusOr<std::vector<JobRecord>> JobQueue::List(const User& user, std::string_view kind,
                                                      int64_t skip, int64_t limit) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database_.Query(fmt::format("SELECT {} FROM jobs WHERE user = ? AND kind = ? "
                                                  "ORDER BY number DESC LIMIT ? OFFSET ?",
                                                  kColumns),
                                      {user.id, kind, limit, skip}));
  std::vector<JobRecord> records;
  for (const Row& row : rows) records.push_back(RecordOf(row));
  return records;
}

absl::Status JobQueue::Cancel(const User& user, std::string_view id) {
  NK_RETURN_IF_ERROR(Find(user, id).status());
  std::unique_lock lock(mutex_);
  if (const auto job = Locate(id); job != unfinished_.end()) {
    job->cancelled = true;
    if (!job->running) unfinished_.erase(job);
  }
  changed_.notify_all();
  changed_.wait(lock, [&] { return Locate(id) == unfinished_.end(); });
  lock.unlock();
  return database_.Run(
      "UPDATE jobs SET state = 'cancelled', finished = ? WHERE id = ? AND finished IS NULL",
      {Timestamp(), id});
}

absl::Status JobQueue::Erase(const User& user, std::string_view id) {
  const absl::Status cancelled = Cancel(user, id);
  if (!absl::IsResourceExhausted(cancelled)) NK_RETURN_IF_ERROR(cancelled);
  // The files go first, since on a full disk that makes the room to forget them.
  NK_RETURN_IF_ERROR(data_.Erase(data_.JobPath(id)));
  return database_.Run("DELETE FROM jobs WHERE id = ?", {id});
}

// The oldest job of a user who has none running, or else the oldest.
JobQueue::Place JobQueue::ChooseNext() {
  std::set<int64_t> served;
  for (const Unfinished& job : unfinished_) {
    if (job.running) served.insert(job.user);
  }
  const auto fair = std::ranges::find_if(
      unfinished_, [&](const Unfinished& job) { return !served.contains(job.user); });
  return fair != unfinished_.end() ? fair
                                   : std::ranges::find(unfinished_, false, &Unfinished::running);
}

void JobQueue::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || ChooseNext() != unfinished_.end(); });
    if (stopping_) return;
    const auto job = ChooseNext();
    job->running = true;
    lock.unlock();
    const absl::Status outcome = Attempt(*job);
    // A full disk must not leave the job running for ever in its user's eyes.
    while (!RecordEnd(*job, outcome).ok() && !stopping_ && !job->cancelled) {
      lock.lock();
      changed_.wait_for(lock, std::chrono::seconds(1));
      lock.unlock();
    }
    lock.lock();
    unfinished_.erase(job);
    changed_.notify_all();
  }
}

absl::Status JobQueue::Attempt(Unfinished& job) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query("UPDATE jobs SET state = 'running', attempts = attempts + 1 WHERE id = ? "
                      "RETURNING kind, options, index_name, attempts, "
                      "(SELECT name FROM users WHERE users.id = user)",
                      {job.id}));
  if (rows.empty()) return absl::OkStatus();  // Its user has been removed.
  const Row& row = rows[0];
  if (row.Integer(3) > kMostAttempts)
    return BadInput("the server was killed {} times while this ran. Send it again.", kMostAttempts);
  const std::string folder = data_.JobPath(job.id);
  Task task = {row.Text(0), row.Text(1), folder + "/uploads", folder};
  if (!row.Text(2).empty()) {
    task.index = fmt::format("{}/{}", data_.IndexesOf(row.Text(4)), row.Text(2));
    if (!Exists(task.index)) return Missing("the index {} has been deleted.", row.Text(2));
  }
  return runner_.Run(
      task, job.report, [](std::string_view) { return absl::OkStatus(); },
      // The folder goes when the user is removed, which another process may do.
      [&] { return stopping_ || job.cancelled || !Exists(folder); });
}

absl::Status JobQueue::RecordEnd(const Unfinished& job, const absl::Status& outcome) {
  if (absl::IsCancelled(outcome)) {  // Cancel() records the rest.
    return database_.Run("UPDATE jobs SET state = 'queued', attempts = attempts - 1 WHERE id = ?",
                         {job.id});
  }
  return database_.Run(
      "UPDATE jobs SET state = ?, error = nullif(?, ''), notes = ?, problems = ?, finished = ? "
      "WHERE id = ?",
      {outcome.ok() ? "done" : "failed", EscapeName(Message(outcome)), job.report.Notes(),
       job.report.Problems(), Timestamp(), job.id});
}

}  // namespace nearkin::server
