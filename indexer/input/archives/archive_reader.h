// Reads the files of a zip or tar archive, through libarchive. Nothing is unpacked to disk.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/streams/source.h"

namespace nearkin {

bool BeginsAsTar(std::string_view head);

struct ArchiveEntry {
  std::string name;   // Valid UTF-8, and not to be trusted as a path.
  uint64_t size = 0;  // As the archive claims; 0 if it does not say.
};

// Errors do not name the archive.
class ArchiveReader {
 public:
  // These two read a zip by its directory, which is the surer way. `bytes` must outlive the reader.
  // A `document`, such as a DOCX, is no archive to its user, so its errors do not call it one.
  static ArchiveReader OfBytes(std::string_view bytes, bool document = false);
  static ArchiveReader OfFile(const std::string& path);
  static ArchiveReader OfStream(std::unique_ptr<Source> source);

  ArchiveReader(ArchiveReader&&) noexcept;
  ~ArchiveReader();

  // Moves to the next regular file. Nothing at the end. `encoding` is ICU's name for that of the
  // user's text files, if it is known.
  absl::StatusOr<std::optional<ArchiveEntry>> Next(const std::string& encoding = "");
  // The current file's bytes, until Next(). Source::ReadAll() takes them whole, within its limit.
  std::unique_ptr<Source> Content();

  // The bytes that its files have given, and those of the archive that were read for them.
  uint64_t bytes_out() const;
  uint64_t bytes_in() const;
  // Whether passing over a file costs as much as reading it, as in a compressed tar.
  bool sequential() const;

 private:
  struct State;

  ArchiveReader();

  std::unique_ptr<State> state_;
};

}  // namespace nearkin
