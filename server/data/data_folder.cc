#include "server/data/data_folder.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <filesystem>

#include "core/base/bytes.h"
#include "server/data/schema.h"
#include "service/serving.h"

namespace nearkin::server {
namespace {

constexpr unsigned kPrivateFolder = 0700;
constexpr unsigned kPrivateFile = 0600;

std::string MarkerPath(const std::string& folder) {
  return fmt::format("{}/{}", folder, kServerMarkerName);
}

}  // namespace

absl::StatusOr<std::unique_ptr<DataFolder>> DataFolder::Open(const std::string& path,
                                                             IfVacant vacant) {
  if (!IsServerFolder(path)) {
    if (vacant == IfVacant::kFail)
      return Missing("{}: this is not a server's folder. Name the one given to `serve`.", path);
    // Another command may be making it at this moment.
    if (const absl::Status made = MakeVacant(path); !made.ok() && !IsServerFolder(path))
      return made;
    NK_RETURN_IF_ERROR(WriteMarker(path));
  }
  std::unique_ptr<DataFolder> data(new DataFolder(path));
  NK_ASSIGN_OR_RETURN(data->marker_, File::Open(MarkerPath(path), O_RDWR));
  NK_ASSIGN_OR_RETURN(data->database_, Database::Open(data->DatabasePath()));
  NK_RETURN_IF_ERROR(data->database_->Migrate(kMigrations));

  File& revision = data->revision_file_;
  NK_ASSIGN_OR_RETURN(revision, File::Open(path + "/revision", O_RDWR | O_CREAT, kPrivateFile));
  if (revision.Size().value_or(0) < sizeof(uint64_t)) NK_RETURN_IF_ERROR(data->AdvanceRevision());
  void* mapped = mmap(nullptr, sizeof(uint64_t), PROT_READ, MAP_SHARED, revision.descriptor(), 0);
  if (mapped == MAP_FAILED) return SystemError(revision.path(), "read", errno);
  data->revision_ = static_cast<uint64_t*>(mapped);
  return data;
}

DataFolder::~DataFolder() {
  if (revision_ != nullptr) munmap(const_cast<uint64_t*>(revision_), sizeof(uint64_t));
}

absl::Status DataFolder::MakeVacant(const std::string& path) {
  std::vector<std::string> names = ListFolder(path);
  // The folder may be a disk of its own, or the home of a user who has installed the model.
  for (const char* harmless : {"lost+found", ".local", ".cache"}) std::erase(names, harmless);
  if (!names.empty())
    return BadRequest("{}: this folder holds other files. Name a new or empty one.", path);
  NK_RETURN_IF_ERROR(MakeFolder(path, kPrivateFolder));
  // Some file systems have no modes, and a mounted volume may be another user's.
  chmod(path.c_str(), kPrivateFolder);
  return SyncParent(path);
}

absl::Status DataFolder::WriteMarker(const std::string& path) {
  // First, so that whoever finds the folders finds this too.
  NK_RETURN_IF_ERROR(File::Open(MarkerPath(path), O_WRONLY | O_CREAT, kPrivateFile).status());
  for (const char* inner : {"/indexes", "/jobs", "/tmp"})
    NK_RETURN_IF_ERROR(MakeFolder(path + inner, kPrivateFolder));
  return SyncParent(MarkerPath(path));
}

absl::Status DataFolder::Claim() {
  NK_ASSIGN_OR_RETURN(const bool locked, marker_.TryLock());
  if (!locked) return Busy("another server is running on this folder. Stop it first.");
  for (const std::string& name : ListFolder(TemporaryPath()))
    NK_RETURN_IF_ERROR(RemoveAll(TemporaryPath() + "/" + name));
  return WriteMarker(path_);  // Some ways of copying leave empty folders out.
}

std::string DataFolder::IndexesOf(std::string_view user) const {
  return fmt::format("{}/indexes/{}", path_, user);
}

std::string DataFolder::JobPath(std::string_view id) const {
  return fmt::format("{}/{}", JobsPath(), id);
}

absl::Status DataFolder::Erase(const std::string& folder) const {
  if (!Exists(folder)) return absl::OkStatus();
  const std::string doomed = NewTemporaryPath();
  NK_RETURN_IF_ERROR(Rename(folder, doomed));
  NK_RETURN_IF_ERROR(SyncParent(folder));
  return RemoveAll(doomed);
}

uint64_t DataFolder::FreeBytes() const {
  struct statvfs disk {};
  return fstatvfs(marker_.descriptor(), &disk) == 0 ? uint64_t{disk.f_bavail} * disk.f_frsize : 0;
}

absl::Status DataFolder::AdvanceRevision() const {
  std::string bytes;
  PutFixed<uint64_t>(bytes, std::chrono::system_clock::now().time_since_epoch().count());
  return revision_file_.WriteAt(0, bytes);
}

std::vector<std::string> ListFolder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string Timestamp(std::chrono::seconds later) {
  const std::time_t time = std::time(nullptr) + later.count();
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&time, &parts))};
}

}  // namespace nearkin::server
