// The folder of an index:
//
//   nearkin-index  says what the folder is: "nearkin index N\n", a copy of the manifest, and the
//                  XXH3 of both as fixed64. The copy trails each commit, so a database that has
//                  lost its latest commit is noticed, and can be repaired
//   db/            the RocksDB database
//   db.new/        a rebuilt database. It counts only while there is no db/, whose name it takes
//   journal-N      changes since the last commit
//   staging/       what a writer has not yet committed
#pragma once

#include <string>

#include "core/base/status.h"
#include "storage/files/file.h"
#include "storage/files/markers.h"
#include "storage/index/manifest.h"

namespace rocksdb {
class Env;
}

namespace nearkin {

struct IndexFolder {
  static constexpr std::string_view kMarkerName = kIndexMarkerName;

  std::string database() const;
  std::string staging() const { return path + "/staging"; }
  std::string marker() const { return fmt::format("{}/{}", path, kMarkerName); }

  // Whether an index may be created here: there is nothing, or an empty folder.
  bool IsVacant() const;
  // Fails unless this is an index of a format that this version reads.
  absl::StatusOr<Manifest> ReadMarker() const;
  absl::StatusOr<Manifest> DecodeMarker(std::string_view bytes) const;
  absl::Status WriteMarker(const Manifest& manifest) const;
  // The right to write, held until the file is closed. Fails at once if someone else has it.
  absl::StatusOr<File> Lock() const;
  // Makes a vacant folder, for its owner alone, and locks it.
  absl::StatusOr<File> Create() const;
  // Puts another index's database in the place of this one's, all or nothing. The caller holds the
  // lock, and clears leftovers before and after. `manifest` is the other's, of a later generation.
  absl::Status TakeDatabase(const IndexFolder& other, const Manifest& manifest) const;
  // Removes or finishes what an interrupted writer left. The caller holds the lock.
  absl::Status ClearLeftovers() const;
  uint64_t BytesOnDisk() const;

  std::string path;
  rocksdb::Env* env = nullptr;  // Set by tests, to make the file system fail.
};

}  // namespace nearkin
