// Changes that are durable but in no commit yet. They are in the files journal-N of the index's
// folder, from the number that the manifest gives on.
//
//   frame    fixed64 XXH3 of the rest, seeded with N; the frame's offset; how much of the file had
//            been synced; the bytes of the changes; and then the changes
//   changes  varint first number, text bytes, and count of records; each record as a string; then
//            each removed number as a varint
//
// A frame counts whole or not at all. A bad one is the end of the journal, unless a later one says
// that it had been synced. Then it is damage. Each sync is followed by an empty frame to say so.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/index/index_folder.h"

namespace rocksdb {
class WritableFile;
}

namespace nearkin {

struct Changes {
  bool empty() const { return added.empty() && removed.empty(); }

  DocumentNumber first = 0;             // The number of the first that is added.
  uint64_t text_bytes = 0;              // Of the whole index afterwards.
  std::vector<std::string_view> added;  // Records.
  std::vector<DocumentNumber> removed;  // Ascending. They may be among the added.
};

// A place in the journal, from which to read on or to append. Not thread-safe.
class Journal {
 public:
  // False if the changes do not fit the index. Their records last only for the call.
  using Apply = absl::FunctionRef<bool(const Changes&)>;

  static std::string PathOf(const IndexFolder& folder, uint64_t number);
  // Those of the files that are there, ascending.
  static std::vector<uint64_t> Numbers(const IndexFolder& folder);
  // Durably. The caller holds the index's lock.
  static absl::Status DeleteBefore(const IndexFolder& folder, uint64_t number);

  // At the start of that file, which need not exist.
  Journal(IndexFolder folder, uint64_t number);
  Journal(Journal&&) noexcept;
  Journal& operator=(Journal&&) noexcept;
  ~Journal();

  uint64_t number() const { return number_; }
  // The first file of which nothing has been read or written.
  uint64_t next_file() const { return number_ + (size_ > 0 ? 1 : 0); }

  // Reads to the end of the last file. With `past_damage`, what follows damage is given too, before
  // it is reported.
  absl::Status Read(Apply apply, bool past_damage = false);

  // For the rest, the caller holds the index's lock and has read to the end.
  absl::Status Append(const Changes& changes);
  // Makes all durable that was read or appended. After a failure it may never be.
  absl::Status Sync();
  // Later changes go to a new file.
  void Seal();

 private:
  absl::Status ReadFrames(Apply apply, bool past_damage);
  absl::Status OpenToAppend();

  IndexFolder folder_;
  uint64_t number_;
  uint64_t size_ = 0;  // Beyond `end_` lies a frame that was never finished.
  uint64_t end_ = 0;
  uint64_t synced_ = 0;
  uint64_t changed_ = 0;  // Where the last frame with changes ends.
  Changes last_;          // Without any: only what an empty frame repeats.
  std::unique_ptr<rocksdb::WritableFile> out_;
};

}  // namespace nearkin
