#include "storage/index/index_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <charconv>
#include <filesystem>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "storage/index/disk.h"
#include "storage/index/journal.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "nearkin index ";

bool IsUnfinished(const fs::directory_entry& entry) {
  return entry.path().filename().string().starts_with(AtomicFile::kUnfinished);
}

std::string UsualDatabase(const IndexFolder& folder) { return folder.path + "/db"; }
std::string NewDatabase(const IndexFolder& folder) { return folder.path + "/db.new"; }

// NFS and FUSE hide a deleted file in its folder for as long as a reader has it open. It then goes
// by itself, and the next writer removes the folder.
absl::Status RemoveLeftover(const fs::directory_entry& entry) {
  std::error_code error;
  if (!entry.is_symlink(error)) {
    for (const auto& inner : fs::directory_iterator(entry, error)) {
      NK_RETURN_IF_ERROR(RemoveLeftover(inner));
    }
  }
  fs::remove(entry, error);
  const bool in_use =
      error == std::errc::device_or_resource_busy || error == std::errc::directory_not_empty;
  return error && !in_use ? SystemError(entry.path().string(), "remove", error.value())
                          : absl::OkStatus();
}

}  // namespace

std::string IndexFolder::database() const {
  return !Exists(UsualDatabase(*this)) && Exists(NewDatabase(*this)) ? NewDatabase(*this)
                                                                     : UsualDatabase(*this);
}

bool IndexFolder::IsVacant() const {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path, error)) {
    if (!IsUnfinished(entry)) return false;
  }
  return !error || error == std::errc::no_such_file_or_directory;
}

absl::StatusOr<Manifest> IndexFolder::ReadMarker() const {
  const absl::StatusOr<std::string> file = ReadFile(marker());
  if (!file.ok()) {
    if (absl::IsPermissionDenied(file.status()) || Exists(marker())) return file.status();
    if (IsVacant()) {
      return Missing("{}: there is no index here. Create one with `nearkin index`.", path);
    }
    if (Exists(database() + "/CURRENT")) {
      return Damaged("{}: the file is missing. Run `nearkin verify --repair`.", marker());
    }
    return BadRequest(
        "{}: this is not a nearkin index, and a new one needs a new or empty folder. In a command, "
        "the index comes before the inputs.",
        path);
  }
  return DecodeMarker(*file);
}

absl::StatusOr<Manifest> IndexFolder::DecodeMarker(std::string_view bytes) const {
  const size_t line_end = bytes.find('\n');
  const size_t checked = bytes.size() - sizeof(uint64_t);
  std::optional<Manifest> manifest;
  if (bytes.starts_with(kHeading) && line_end < checked &&
      LoadFixed<uint64_t>(&bytes[checked]) == HashBytes(bytes.substr(0, checked))) {
    int format = 0;
    std::from_chars(&bytes[kHeading.size()], &bytes[line_end], format);
    if (format > kIndexFormat) {
      return BadRequest(
          "{}: the index has format {}, and this nearkin reads up to format {}. "
          "Upgrade nearkin.",
          path, format, kIndexFormat);
    }
    manifest = DecodeManifest(bytes.substr(line_end + 1, checked - line_end - 1));
  }
  if (!manifest)
    return Damaged("{}: the file is damaged. Run `nearkin verify --repair`.", marker());
  return *std::move(manifest);
}

absl::Status IndexFolder::WriteMarker(const Manifest& manifest) const {
  std::string bytes = fmt::format("{}{}\n{}", kHeading, kIndexFormat, EncodeManifest(manifest));
  PutFixed(bytes, HashBytes(bytes));
  return WriteDurably(path, kMarkerName, bytes, env);
}

absl::StatusOr<File> IndexFolder::Lock() const {
  // RocksDB's own lock does not stop one process from opening a folder under two names.
  NK_ASSIGN_OR_RETURN(File folder, File::Open(path, O_RDONLY | O_DIRECTORY));
  NK_ASSIGN_OR_RETURN(const bool locked, folder.TryLock());
  if (!locked)
    return Busy("{}: another command is writing to this index. Wait for it to end.", path);
  return folder;
}

absl::StatusOr<File> IndexFolder::Create() const {
  NK_RETURN_IF_ERROR(MakeFolder(path, 0700));
  NK_RETURN_IF_ERROR(SyncFolder(path + "/..", env));
  NK_ASSIGN_OR_RETURN(File lock, Lock());
  // The user may have made the folder. Some file systems have no permissions to set.
  fchmod(lock.descriptor(), 0700);
  return lock;
}

// Plain renames, because NFS and FUSE cannot exchange two names in one step.
absl::Status IndexFolder::TakeDatabase(const IndexFolder& other, const Manifest& manifest) const {
  NK_RETURN_IF_ERROR(Rename(other.database(), NewDatabase(*this), env));
  NK_RETURN_IF_ERROR(SyncFolder(path, env));
  if (Exists(UsualDatabase(*this))) {
    NK_RETURN_IF_ERROR(Rename(UsualDatabase(*this), UnfinishedName(path), env));
  }
  NK_RETURN_IF_ERROR(Rename(NewDatabase(*this), UsualDatabase(*this), env));
  NK_RETURN_IF_ERROR(SyncFolder(path, env));
  NK_RETURN_IF_ERROR(WriteMarker(manifest));
  return Journal::DeleteBefore(*this, manifest.journal);
}

absl::Status IndexFolder::ClearLeftovers() const {
  if (Exists(NewDatabase(*this))) {
    const std::string usual = UsualDatabase(*this);
    NK_RETURN_IF_ERROR(
        Rename(NewDatabase(*this), Exists(usual) ? UnfinishedName(path) : usual, env));
    NK_RETURN_IF_ERROR(SyncFolder(path, env));
  }
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path, error)) {
    if (IsUnfinished(entry)) NK_RETURN_IF_ERROR(RemoveLeftover(entry));
  }
  return RemoveAll(staging());
}

uint64_t IndexFolder::BytesOnDisk() const {
  uint64_t bytes = 0;
  std::error_code error;
  const auto count = [&](const fs::path& file) {
    const uint64_t size = fs::file_size(file, error);
    if (!error) bytes += size;  // A writer may have deleted it.
  };
  for (const auto& entry : fs::directory_iterator(database(), error)) count(entry.path());
  for (const uint64_t number : Journal::Numbers(*this)) count(Journal::PathOf(*this, number));
  return bytes;
}

}  // namespace nearkin
