#include "server/school/librarian.h"

#include <absl/cleanup/cleanup.h>

#include <set>

#include "core/text/analyzer.h"
#include "indexer/input/streams/encoding.h"
#include "server/data/secrets.h"
#include "server/tasks/document_batch.h"
#include "server/tasks/job_queue.h"

namespace nearkin::server {
namespace {

constexpr size_t kFolderNameBytes = 12;
// Checks wait for the archive while so much is added: about a second without a model, and some
// with.
constexpr size_t kBytesInPart = 16 << 20;
constexpr size_t kBytesToEncode = 128 << 10;

absl::Status NoSuchLibrary() {
  return Missing("there is no such library. It may have been removed.");
}

}  // namespace

absl::Status Librarian::Start() {
  NK_RETURN_IF_ERROR(MakeFolder(data_.LibraryUploadsPath()));
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database_.Query("SELECT folder FROM library_uploads"));
  std::set<std::string> known;
  for (const Row& row : rows) known.insert(row.Text(0));
  // What was never acknowledged, or has been read.
  for (const std::string& name : ListFolder(data_.LibraryUploadsPath())) {
    if (!known.contains(name)) NK_RETURN_IF_ERROR(RemoveAll(data_.LibraryUploadPath(name)));
  }
  thread_ = std::thread(&Librarian::Work, this);
  return absl::OkStatus();
}

void Librarian::Stop() {
  if (const std::lock_guard lock(mutex_); stopping_.exchange(true)) return;
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

absl::Status Librarian::Submit(int64_t library, std::string_view options, Upload& upload) {
  const std::string name = RandomHex(kFolderNameBytes), folder = data_.LibraryUploadPath(name);
  absl::Status status = upload.KeepAs(folder);
  if (status.ok()) {
    status = database_.Transact([&] {
      // What went wrong earlier has been seen, unless it is of this same sitting.
      NK_RETURN_IF_ERROR(
          database_.Run("UPDATE libraries SET error = NULL, problems = '[]' WHERE id = ? AND id "
                        "NOT IN (SELECT library FROM library_uploads)",
                        {library}));
      return database_
          .QueryOne(
              "INSERT INTO library_uploads (library, folder, options) "
              "SELECT id, ?, ? FROM libraries WHERE id = ? RETURNING number",
              {name, options, library}, NoSuchLibrary())
          .status();
    });
  }
  if (!status.ok()) RemoveAll(folder).IgnoreError();
  const std::lock_guard lock(mutex_);
  due_ = true;
  changed_.notify_all();
  return status;
}

absl::Status Librarian::Remove(int64_t library) {
  std::vector<Row> uploads;
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_ASSIGN_OR_RETURN(
        uploads,
        database_.Query("SELECT folder FROM library_uploads WHERE library = ?", {library}));
    NK_RETURN_IF_ERROR(
        database_
            .QueryOne("DELETE FROM libraries WHERE id = ? RETURNING id", {library}, NoSuchLibrary())
            .status());
    return database_.Run("UPDATE school SET unswept = unswept + 1");
  }));
  for (const Row& upload : uploads)
    NK_RETURN_IF_ERROR(data_.Erase(data_.LibraryUploadPath(upload.Text(0))));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !reading_ || reading_->library != library; });
  return absl::OkStatus();
}

std::optional<std::string> Librarian::Progress(int64_t library) {
  const std::lock_guard lock(mutex_);
  if (!reading_ || reading_->library != library) return std::nullopt;
  return reading_->report.Progress();
}

void Librarian::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || due_; });
    if (stopping_) return;
    due_ = false;
    lock.unlock();
    const absl::StatusOr<Row> next = database_.QueryOne(
        "SELECT number, library, folder, options FROM library_uploads ORDER BY number LIMIT 1", {});
    lock.lock();
    if (!next.ok()) continue;
    Reading& reading = reading_.emplace();
    reading.number = next->Integer(0);
    reading.library = next->Integer(1);
    reading.folder = data_.LibraryUploadPath(next->Text(2));
    reading.options = next->Text(3);
    lock.unlock();
    const bool recorded = RecordEnd(reading, Attempt(reading)).ok();
    lock.lock();
    reading_.reset();
    due_ = true;
    changed_.notify_all();
    if (!recorded)
      changed_.wait_for(lock, std::chrono::seconds(5), [&] { return stopping_.load(); });
  }
}

absl::Status Librarian::CheckRoom() const {
  return data_.FreeBytes() >= keep_free_ ? absl::OkStatus() : absl::ResourceExhaustedError("");
}

// The child's time is limited, so it must not wait for the archive or the model.
absl::StatusOr<uint64_t> Librarian::ReadIntoParts(Reading& reading, const std::string& folder) {
  uint64_t total = 0, in_part = kBytesInPart;
  File part;
  const auto take = [&](std::string_view batch) {
    if (in_part >= kBytesInPart) {
      NK_RETURN_IF_ERROR(CheckRoom());
      NK_ASSIGN_OR_RETURN(part, File::Create(fmt::format("{}/{:020}", folder, total)));
      in_part = 0;
    }
    in_part += batch.size();
    total += batch.size();
    return part.Write(batch);
  };
  NK_RETURN_IF_ERROR(runner_.Run({std::string(Task::kRead), reading.options, reading.folder},
                                 reading.report, take, [&] { return IsUnwanted(reading); }));
  return total;
}

absl::Status Librarian::AddPart(Reading& reading, const std::string& path) {
  NK_ASSIGN_OR_RETURN(const std::string batch, ReadFile(path));
  std::vector<NewDocument> documents = DocumentsOf(batch);
  Analyzer analyzer;
  std::erase_if(documents, [&](const NewDocument& document) {
    analyzer.Analyze(document.text, Analyzer::Detail::kWords);
    if (!analyzer.words().empty()) return false;
    reading.report.Problem(BadInput("{}: it holds no words, so it was not added.", document.id));
    return true;
  });
  for (NewDocument& document : documents) {
    document.fields = document.vector = {};
    document.anonymous = true;  // Two books may each have a "chapter1.pdf".
  }
  uint64_t advanced = 0;
  for (std::span<NewDocument> rest = documents; !rest.empty();) {
    const size_t most = Archive::HasModel() ? kBytesToEncode : batch.size();
    size_t count = 0, bytes = 0;
    while (count < rest.size() && bytes <= most) bytes += rest[count++].text.size();
    NK_RETURN_IF_ERROR(CheckRoom());
    NK_RETURN_IF_ERROR(archive_.AddToLibrary(reading.library, rest.first(count),
                                             [&] { return IsUnwanted(reading); }));
    reading.report.Advance(bytes);
    advanced += bytes;
    rest = rest.subspan(count);
  }
  reading.report.Advance(batch.size() - advanced);
  return RemoveAll(path);
}

absl::Status Librarian::Attempt(Reading& reading) {
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database_.QueryOne(
          "UPDATE library_uploads SET attempts = attempts + 1 WHERE number = ? RETURNING attempts",
          {reading.number}, NoSuchLibrary()));
  if (row.Integer(0) > JobQueue::kMostAttempts)
    return BadInput("the server was killed {} times while it read these files. Send them again.",
                    JobQueue::kMostAttempts);
  const std::string parts = data_.NewTemporaryPath();
  NK_RETURN_IF_ERROR(MakeFolder(parts));
  const absl::Cleanup remove = [&] { RemoveAll(parts).IgnoreError(); };
  NK_ASSIGN_OR_RETURN(const uint64_t bytes, ReadIntoParts(reading, parts));
  if (bytes == 0) return BadInput("no text could be read from these files.");
  reading.report.Begin("indexing", bytes, Observer::Unit::kBytes);
  for (const std::string& name : ListFolder(parts))
    NK_RETURN_IF_ERROR(AddPart(reading, parts + "/" + name));
  return absl::OkStatus();
}

absl::Status Librarian::RecordEnd(const Reading& reading, const absl::Status& outcome) {
  if (absl::IsCancelled(outcome) && stopping_)
    return database_.Run("UPDATE library_uploads SET attempts = attempts - 1 WHERE number = ?",
                         {reading.number});
  const std::string error = absl::IsResourceExhausted(outcome)
                                ? "the server's disk is full. Make room, and send the files again."
                            : absl::IsCancelled(outcome)
                                ? "the files are no longer on the server. Send them again."
                                : EscapeName(Message(outcome));
  // Counted, and not added up: a kill may have come between the archive's commit and this one.
  const absl::StatusOr<uint64_t> documents = archive_.CountLibrary(reading.library);
  const Database::Argument count =
      documents.ok() ? Database::Argument(static_cast<int64_t>(*documents)) : nullptr;
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_RETURN_IF_ERROR(database_.Run(R"sql(
        UPDATE libraries SET documents = coalesce(?1, documents), error = coalesce(nullif(?2, ''), error),
          problems = (SELECT json_group_array(value) FROM (
            SELECT value FROM json_each(libraries.problems) UNION ALL SELECT value FROM json_each(?3)))
        WHERE id = ?4)sql",
                                     {count, error, reading.report.Problems(), reading.library}));
    return database_.Run("DELETE FROM library_uploads WHERE number = ?", {reading.number});
  }));
  return data_.Erase(reading.folder);
}

}  // namespace nearkin::server
