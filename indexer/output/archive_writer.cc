#include "indexer/output/archive_writer.h"

#include <archive.h>
#include <archive_entry.h>

#include "indexer/input/archives/utf8_locale.h"
#include "indexer/input/formats/extract.h"
#include "indexer/input/streams/source.h"
#include "storage/files/file.h"

namespace nearkin {

struct ArchiveWriter::State {
  absl::Status Check(la_ssize_t result) const {
    if (result >= 0 || result == ARCHIVE_WARN) return absl::OkStatus();
    return SystemError(path, "write", archive_errno(handle.get()));
  }

  std::string path;
  std::optional<AtomicFile> file;
  std::unique_ptr<archive, decltype(&archive_write_free)> handle{archive_write_new(),
                                                                 archive_write_free};
};

ArchiveWriter::ArchiveWriter() : state_(std::make_unique<State>()) {}
ArchiveWriter::ArchiveWriter(ArchiveWriter&&) noexcept = default;
ArchiveWriter::~ArchiveWriter() = default;

absl::StatusOr<ArchiveWriter> ArchiveWriter::CreateLike(const std::string& model,
                                                        const std::string& path) {
  const std::unique_ptr<Source> source = Source::Decompress(Source::Open({.path = model}));
  const std::string_view head = source->Peek(8);
  ArchiveWriter writer;
  State& state = *writer.state_;
  archive* const handle = state.handle.get();
  state.path = path;
  NK_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  state.file.emplace(std::move(file));
  if (RecogniseContainer(head) == Container::kZip) {
    archive_write_set_format_zip(handle);
  } else {
    archive_write_set_format_pax_restricted(handle);
  }
  if (source->compression() == Compression::kBzip2) archive_write_add_filter_bzip2(handle);
  if (source->compression() == Compression::kXz) archive_write_add_filter_xz(handle);
  if (source->compression() == Compression::kZstd) archive_write_add_filter_zstd(handle);
  if (source->compression() == Compression::kGzip) {
    archive_write_add_filter_gzip(handle);
    archive_write_set_filter_option(handle, "gzip", "timestamp", nullptr);
  }
  const Utf8Locale locale;
  NK_RETURN_IF_ERROR(state.Check(archive_write_open_fd(handle, state.file->file().descriptor())));
  return writer;
}

absl::Status ArchiveWriter::Add(std::string_view name, uint64_t size) {
  const Utf8Locale locale;
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_copy_pathname(entry.get(), std::string(name).c_str());
  archive_entry_set_size(entry.get(), static_cast<int64_t>(size));
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  return state_->Check(archive_write_header(state_->handle.get(), entry.get()));
}

absl::Status ArchiveWriter::Write(std::string_view bytes) {
  return state_->Check(archive_write_data(state_->handle.get(), bytes.data(), bytes.size()));
}

absl::Status ArchiveWriter::Finish() {
  NK_RETURN_IF_ERROR(state_->Check(archive_write_close(state_->handle.get())));
  return state_->file->Commit(/*durable=*/false);
}

}  // namespace nearkin
