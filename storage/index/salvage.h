// Reads what is left of an index that may not open, file by file and around damaged blocks.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "storage/index/database.h"
#include "storage/index/index_folder.h"
#include "storage/index/record.h"

namespace nearkin {

// The caller holds the index's lock.
class Salvage {
 public:
  // Finds the latest manifest that can be read, in the marker or in any file.
  static absl::StatusOr<Salvage> Open(const IndexFolder& folder);

  // Its counts and its `journal` are those after the journal's changes.
  const Manifest& manifest() const { return manifest_; }

  // The next intact record that has not been removed, until the next call; nothing at the end.
  std::optional<std::string_view> Next();
  // Above 0 if some of those may have been removed: they came from commits whose manifests are lost
  // along with the marker, or the journal is damaged.
  uint64_t uncounted() const { return uncounted_; }

 private:
  struct RecordFile {
    std::string path;
    DocumentNumber first;
  };

  Salvage() = default;

  void SkipRemoved(const std::vector<std::string>& segment_files);
  absl::Status ReadJournal(const IndexFolder& folder);
  // Moves the cursor to its first readable record from `number` on.
  std::optional<DocumentNumber> SeekRecord(Cursor& cursor, DocumentNumber number) const;

  Manifest manifest_;
  std::vector<RecordFile> files_;  // The last is read first.
  std::optional<Cursor> cursor_;
  DocumentNumber cursor_number_ = 0;
  // The removed and the given: files that the database no longer uses may hold either.
  std::vector<bool> skipped_;
  std::deque<std::pair<DocumentNumber, std::string>> recent_;  // The journal's records.
  size_t next_recent_ = 0;
  bool counted_ = true;  // Whether the manifest is known to be the last that anyone was told of.
  uint64_t uncounted_ = 0;
};

}  // namespace nearkin
