#include "indexer/input/file_run.h"
#include "indexer/input/records/record_run.h"
#include "indexer/output/archive_writer.h"
#include "query/corpus/jobs/writing/writing.h"

namespace nearkin {
namespace {

// An archive like the input. Inner archives become folders in it.
class ArchiveCopy {
 public:
  ArchiveCopy(const Writing& writing, std::string_view folder)
      : writing_(writing), folder_(folder) {}

  absl::Status Open() {
    if (writer_) return absl::OkStatus();
    draft_ = writing_.Draft();
    NK_ASSIGN_OR_RETURN(ArchiveWriter writer,
                        ArchiveWriter::CreateLike(writing_.source().inputs[0].path, draft_));
    writer_.emplace(std::move(writer));
    return absl::OkStatus();
  }

  absl::Status AddFile(std::string_view name, Compression compression, std::string_view bytes) {
    NK_RETURN_IF_ERROR(EndRecords());
    buffer_.clear();
    compressor_.Append(compression, bytes, buffer_);
    NK_RETURN_IF_ERROR(Begin(name, buffer_.size()));
    return writer_->Write(View(buffer_));
  }

  // A file of records waits on disk, since its size must be written before it.
  absl::Status AddRecords(std::string_view name, std::string_view bytes) {
    if (!records_.is_open()) {
      NK_ASSIGN_OR_RETURN(records_, File::CreateTemporary(writing_.job.paths().tasks()));
      records_name_ = name;
    }
    return records_.Write(bytes);
  }

  absl::Status EndRecords() {
    if (!records_.is_open()) return absl::OkStatus();
    const File records = std::move(records_);
    NK_ASSIGN_OR_RETURN(const uint64_t size, records.Size());
    NK_RETURN_IF_ERROR(Begin(records_name_, size));
    for (uint64_t at = 0; at < size; at += buffer_.size()) {
      buffer_.resize(std::min<uint64_t>(size - at, 1 << 20));
      NK_RETURN_IF_ERROR(records.ReadAt(at, buffer_));
      NK_RETURN_IF_ERROR(writer_->Write(View(buffer_)));
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    NK_RETURN_IF_ERROR(EndRecords());
    if (!writer_) return absl::OkStatus();
    NK_RETURN_IF_ERROR(writer_->Finish());
    return writing_.Place(draft_, folder_);
  }

 private:
  absl::Status Begin(std::string_view name, uint64_t size) {
    NK_RETURN_IF_ERROR(Open());
    return writer_->Add(name.substr(writing_.source().inputs[0].name.size() + 1), size);
  }

  const Writing& writing_;
  std::string_view folder_;
  std::string draft_;
  std::optional<ArchiveWriter> writer_;
  File records_;
  std::string records_name_;
  Compressor compressor_;
  Buffer<char> buffer_;
};

absl::Status AddRecords(Block& block, const Rewritten& result, ArchiveCopy& kept,
                        ArchiveCopy& unread) {
  const RecordFormat& file = block.records()->format();
  if (block.first_of_input()) {
    NK_RETURN_IF_ERROR(kept.EndRecords());
    NK_RETURN_IF_ERROR(unread.EndRecords());
  }
  NK_RETURN_IF_ERROR(kept.AddRecords(file.name, View(result.lead)));
  NK_RETURN_IF_ERROR(kept.AddRecords(file.name, result.kept));
  if (result.set_aside.empty()) return absl::OkStatus();
  return unread.AddRecords(file.name, View(result.set_aside));
}

}  // namespace

absl::Status WriteArchive(const Writing& writing) {
  ArchiveCopy kept(writing, kKeptFolder);
  ArchiveCopy unread(writing, kUnreadableFolder);
  NK_RETURN_IF_ERROR(kept.Open());
  bool all_extracted = true;
  NK_RETURN_IF_ERROR(RewriteBlocks(writing, [&](Block& block, const Rewritten& result) {
    if (block.records() != nullptr) {
      all_extracted &= !block.records()->broken_off();
      return AddRecords(block, result, kept, unread);
    }
    for (size_t i = 0; i < block.size(); ++i) {
      const WholeFile& file = block.files()->files[i];
      const auto& [fate, changed] = result.files[i];
      all_extracted &= file.intact;
      if (!file.intact || fate == Fate::kDropped) continue;
      NK_RETURN_IF_ERROR((fate == Fate::kSetAside ? unread : kept)
                             .AddFile(file.name, file.compression,
                                      View(fate == Fate::kChanged ? changed : file.bytes)));
    }
    return absl::OkStatus();
  }));
  NK_RETURN_IF_ERROR(kept.Finish());
  if (all_extracted) return unread.Finish();
  // What cannot be taken out of the archive can be set aside only with the whole of it.
  const std::string draft = writing.Draft();
  NK_RETURN_IF_ERROR(CopyFile(writing.source().inputs[0].path, draft));
  return writing.Place(draft, kUnreadableFolder);
}

}  // namespace nearkin
