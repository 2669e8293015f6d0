#include "server/data/backup.h"

#include <absl/cleanup/cleanup.h>
#include <archive.h>
#include <archive_entry.h>

#include <cerrno>
#include <ctime>
#include <filesystem>

#include "service/jobs/stored.h"
#include "storage/index/index_folder.h"

namespace nearkin::server {
namespace {

namespace fs = std::filesystem;

absl::Status CopyTree(const std::string& from, const std::string& to) {
  std::error_code ignored;
  if (!fs::is_directory(from, ignored)) return CopyFile(from, to);
  NK_RETURN_IF_ERROR(MakeFolder(to));
  for (const std::string& name : ListFolder(from))
    NK_RETURN_IF_ERROR(CopyTree(from + "/" + name, to + "/" + name));
  return absl::OkStatus();
}

// Gives how many. A job's files never change, and one that has not ended runs again in the copy.
absl::StatusOr<uint64_t> CopyJobs(const DataFolder& data, const std::string& copy,
                                  Database& copied) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> jobs,
                      copied.Query("SELECT id, finished IS NOT NULL FROM jobs"));
  uint64_t count = 0;
  for (const Row& job : jobs) {
    const std::string id = job.Text(0), from = data.JobPath(id), to = copy + "/jobs/" + id;
    const char* part = job.Flag(1) ? "" : "/uploads";
    const absl::Status status = CopyTree(from + part, to + part);
    if (Exists(from)) {
      NK_RETURN_IF_ERROR(status);
      ++count;
    } else {  // It has been deleted meanwhile.
      NK_RETURN_IF_ERROR(RemoveAll(to));
      NK_RETURN_IF_ERROR(copied.Run("DELETE FROM jobs WHERE id = ?", {id}));
    }
  }
  return count;
}

// The school's archive, and the uploads that are on their way into it. They are copied before the
// database, which so knows every id in them, and is then told how far they had come.
class SchoolCopy {
 public:
  SchoolCopy(const DataFolder& data, std::string copy) : data_(data), copy_(std::move(copy)) {}

  absl::Status CopyFolders(const JobContext& context) {
    NK_ASSIGN_OR_RETURN(work_before_, ArchiveWork(data_.database()));
    NK_ASSIGN_OR_RETURN(
        const std::vector<Row> uploads,
        data_.database().Query("SELECT number, library, folder, options FROM library_uploads"));
    for (const Row& upload : uploads) {
      const std::string from = data_.LibraryUploadPath(upload.Text(2));
      const std::string to =
          fmt::format("{}/{}/{}", copy_, DataFolder::kLibraryUploadsPath, upload.Text(2));
      const absl::Status status = CopyTree(from, to);
      // One that has gone meanwhile is in the archive.
      NK_RETURN_IF_ERROR(Exists(from) ? status : RemoveAll(to));
      if (Exists(to)) uploads_.push_back(upload);
    }
    const BackupRequest archive = {fmt::format("{}/{}", data_.path(), DataFolder::kArchivePath),
                                   fmt::format("{}/{}", copy_, DataFolder::kArchivePath)};
    if (IndexFolder{archive.folder}.IsVacant()) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(const IndexSize size, RunJob(archive, context));
    documents_ = size.documents;
    return absl::OkStatus();
  }

  absl::Status Reconcile(Database& copied) const {
    NK_RETURN_IF_ERROR(copied.Run("DELETE FROM library_uploads"));
    for (const Row& upload : uploads_) {
      NK_RETURN_IF_ERROR(
          copied.Run("INSERT INTO library_uploads (number, library, folder, options) "
                     "SELECT ?, id, ?, ? FROM libraries WHERE id = ?",
                     {upload.Integer(0), upload.Text(2), upload.Text(3), upload.Integer(1)}));
    }
    NK_ASSIGN_OR_RETURN(const Row work, ArchiveWork(copied));
    if (work_before_.Flag(0) || work.Integer(1) != work_before_.Integer(1))
      NK_RETURN_IF_ERROR(
          copied.Run("INSERT INTO archive_work (assignment) SELECT id FROM assignments"));
    // What was erased meanwhile leaves the copy's archive at its first start.
    return copied.Run("UPDATE school SET unswept = 1");
  }

  uint64_t documents() const { return documents_; }

 private:
  // Whether any is due, and how much there has ever been.
  static absl::StatusOr<Row> ArchiveWork(Database& database) {
    return database.QueryOne(
        "SELECT EXISTS (SELECT * FROM archive_work), "
        "(SELECT seq FROM sqlite_sequence WHERE name = 'archive_work')",
        {});
  }

  const DataFolder& data_;
  const std::string copy_;
  Row work_before_;
  std::vector<Row> uploads_;
  uint64_t documents_ = 0;
};

absl::Status ArchiveError(archive* tar) {
  return SystemError("the archive", "write", archive_errno(tar) > 0 ? archive_errno(tar) : EIO);
}

absl::Status AppendTree(archive* tar, const std::string& path, const std::string& name) {
  NK_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  std::error_code ignored;
  const bool folder = fs::is_directory(path, ignored);
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), folder ? AE_IFDIR | 0700 : AE_IFREG | 0600);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  NK_ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  archive_entry_set_size(entry.get(), folder ? 0 : size);
  if (archive_write_header(tar, entry.get()) != ARCHIVE_OK) return ArchiveError(tar);
  if (folder) {
    for (const std::string& inner : ListFolder(path))
      NK_RETURN_IF_ERROR(AppendTree(tar, path + "/" + inner, name + "/" + inner));
    return absl::OkStatus();
  }
  for (std::vector<char> buffer(1 << 20);;) {
    NK_ASSIGN_OR_RETURN(const size_t read, file.ReadSome(buffer));
    if (read == 0) return RemoveAll(path);  // So that the disk never holds two whole copies.
    if (archive_write_data(tar, buffer.data(), read) < 0) return ArchiveError(tar);
  }
}

}  // namespace

absl::StatusOr<Figures> BackUpServer(const DataFolder& data, const std::string& copy,
                                     const JobContext& context) {
  std::error_code ignored;
  const std::string inside = fs::canonical(data.path(), ignored).string() + "/";
  if (fs::weakly_canonical(fs::absolute(copy), ignored).string().starts_with(inside))
    return BadRequest("{}: the copy must be outside the server's folder.", copy);
  NK_RETURN_IF_ERROR(DataFolder::MakeVacant(copy));
  const std::string began = Timestamp();
  SchoolCopy school(data, copy);
  NK_RETURN_IF_ERROR(school.CopyFolders(context));
  const std::string database = fs::absolute(copy + "/server.db");
  NK_RETURN_IF_ERROR(data.database().Run("VACUUM INTO ?", {database}));
  NK_ASSIGN_OR_RETURN(auto copied, Database::Open(database));
  NK_RETURN_IF_ERROR(school.Reconcile(*copied));
  NK_RETURN_IF_ERROR(copied->Run("UPDATE school SET last_backup = ?", {began}));
  NK_ASSIGN_OR_RETURN(const Row courses, copied->QueryOne("SELECT count(*) FROM courses", {}));
  NK_ASSIGN_OR_RETURN(const uint64_t jobs, CopyJobs(data, copy, *copied));
  NK_ASSIGN_OR_RETURN(const std::vector<Row> users, copied->Query("SELECT name FROM users"));
  copied = nullptr;

  uint64_t indexes = 0, documents = 0;
  for (const Row& user : users) {
    const std::string folder = data.IndexesOf(user.Text(0));
    for (const std::string& name : ListFolder(folder)) {
      const BackupRequest request = {folder + "/" + name,
                                     fmt::format("{}/indexes/{}/{}", copy, user.Text(0), name)};
      const absl::StatusOr<IndexSize> size = RunJob(request, context);
      if (!size.ok() && Exists(request.folder)) return size.status();
      if (!size.ok()) NK_RETURN_IF_ERROR(RemoveAll(request.copy));  // Deleted meanwhile.
      indexes += size.ok();
      documents += size.ok() ? size->documents : 0;
    }
  }
  NK_RETURN_IF_ERROR(SyncTree(copy));
  NK_RETURN_IF_ERROR(DataFolder::WriteMarker(copy));
  if (const absl::Status noted = data.database().Run("UPDATE school SET last_backup = ?", {began});
      !noted.ok())
    context.observer.Note(
        fmt::format("the copy is whole, but the server has no record of it. {}", Message(noted)));
  return Figures{
      {"users", uint64_t{users.size()}}, {"courses", static_cast<uint64_t>(courses.Integer(0))},
      {"archived", school.documents()},  {"indexes", indexes},
      {"documents", documents},          {"jobs", jobs}};
}

absl::StatusOr<File> ArchiveIndex(const DataFolder& data, const std::string& index,
                                  const std::string& name, const JobContext& context) {
  const BackupRequest request = {index, data.NewTemporaryPath()};
  const absl::Cleanup remove = [&] { RemoveAll(request.copy).IgnoreError(); };
  NK_RETURN_IF_ERROR(RunJob(request, context).status());
  NK_ASSIGN_OR_RETURN(File file, File::CreateTemporary(data.TemporaryPath()));
  const std::unique_ptr<archive, decltype(&archive_write_free)> tar(archive_write_new(),
                                                                    archive_write_free);
  archive_write_set_format_pax_restricted(tar.get());
  archive_write_set_bytes_per_block(tar.get(), 1 << 20);
  archive_write_set_bytes_in_last_block(tar.get(), 1);
  if (archive_write_open_fd(tar.get(), file.descriptor()) != ARCHIVE_OK)
    return ArchiveError(tar.get());
  NK_RETURN_IF_ERROR(AppendTree(tar.get(), request.copy, name));
  if (archive_write_close(tar.get()) != ARCHIVE_OK) return ArchiveError(tar.get());
  return file;
}

}  // namespace nearkin::server
