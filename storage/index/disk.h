// The steps that make an index durable. They go through RocksDB's file system, as the database's
// own do, so that a test can fail any of them. `env` is null but in such tests.
#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"

namespace rocksdb {
class Env;
class Status;
}  // namespace rocksdb

namespace nearkin {

rocksdb::Env& OrDefault(rocksdb::Env* env);

// `what` says which file is wrong, and how. This adds the remedy.
absl::Status DamagedIndex(std::string_view what);
// Sorts RocksDB's error by what the user must do next.
absl::Status FromRocksDb(const rocksdb::Status& status);

// Replaces a file whole. One writer at a time may use the folder.
absl::Status WriteDurably(const std::string& folder, std::string_view name, std::string_view bytes,
                          rocksdb::Env* env);
// Makes the names in a folder durable, and the absence of those that were deleted.
absl::Status SyncFolder(const std::string& folder, rocksdb::Env* env);
absl::Status Rename(const std::string& from, const std::string& to, rocksdb::Env* env);
absl::Status DeleteFile(const std::string& path, rocksdb::Env* env);

}  // namespace nearkin
