#include "storage/index/disk.h"

#include <rocksdb/env.h>

#include "storage/files/file.h"

namespace nearkin {

rocksdb::Env& OrDefault(rocksdb::Env* env) {
  return env != nullptr ? *env : *rocksdb::Env::Default();
}

absl::Status DamagedIndex(std::string_view what) {
  return Damaged("{}. The index is damaged: run `nearkin verify --repair`, or restore a backup.",
                 what);
}

absl::Status FromRocksDb(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  const std::string cause = status.ToString();
  if (status.IsNoSpace()) {
    return absl::ResourceExhaustedError(cause + ". Free some space and run the command again.");
  }
  if (status.IsIOError() && !status.IsPathNotFound()) return absl::UnknownError(cause);
  return DamagedIndex(cause);
}

absl::Status WriteDurably(const std::string& folder, std::string_view name, std::string_view bytes,
                          rocksdb::Env* env) {
  const std::string unfinished = fmt::format("{}/{}{}", folder, AtomicFile::kUnfinished, name);
  NK_RETURN_IF_ERROR(FromRocksDb(
      rocksdb::WriteStringToFile(&OrDefault(env), bytes, unfinished, /*should_sync=*/true)));
  NK_RETURN_IF_ERROR(Rename(unfinished, fmt::format("{}/{}", folder, name), env));
  return SyncFolder(folder, env);
}

absl::Status SyncFolder(const std::string& folder, rocksdb::Env* env) {
  std::unique_ptr<rocksdb::Directory> opened;
  NK_RETURN_IF_ERROR(FromRocksDb(OrDefault(env).NewDirectory(folder, &opened)));
  return At(folder, FromRocksDb(opened->Fsync()));
}

absl::Status Rename(const std::string& from, const std::string& to, rocksdb::Env* env) {
  return FromRocksDb(OrDefault(env).RenameFile(from, to));
}

absl::Status DeleteFile(const std::string& path, rocksdb::Env* env) {
  return FromRocksDb(OrDefault(env).DeleteFile(path));
}

}  // namespace nearkin
