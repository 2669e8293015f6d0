// Goes through the files of an archive and of the archives inside it, within the limits.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "indexer/input/archives/archive_reader.h"

namespace nearkin {

class ArchiveWalk {
 public:
  struct Entry {
    std::string name;  // "class.zip/folder/inner.zip/essay.docx"
    uint64_t size = 0;
    // Lasts until the next call. What cannot be read of an archive has a refusal instead.
    std::unique_ptr<Source> content;
    absl::Status refusal;
  };

  // `source` is the input's, decompressed and unread. `encoding` is as for ArchiveReader::Next().
  ArchiveWalk(const Input& input, std::unique_ptr<Source> source, std::string encoding);

  // Nothing at the end. Litter is passed over, and so is what the input's choice leaves out.
  std::optional<Entry> Next();
  // The last entry is an archive, whose files are to come next.
  absl::Status Enter(const Entry& entry, Source& content);
  // How much of the input has been read.
  uint64_t stored_bytes() const { return stored_bytes_; }

 private:
  struct Level {
    std::string name;
    Buffer<char> bytes;  // Of an inner archive.
    std::optional<ArchiveReader> reader;
    uint64_t size = 0;
    uint64_t inner_bytes = 0;  // What finished archives inside it gave.
    bool empty = true;
    bool holds_files = false;  // Other than litter.
  };

  // Ends the innermost archive; `why` is its refusal, if any.
  std::optional<Entry> Leave(const absl::Status& why);
  absl::Status CheckExpansion(const Level& level) const;
  std::unique_ptr<Source> LimitedContent(Level& level);

  bool IsChosen(std::string_view name) const;

  const Input& input_;
  std::string encoding_;
  std::deque<Level> levels_;
  uint64_t entries_ = 0;
  uint64_t stored_bytes_ = 0;
};

}  // namespace nearkin
