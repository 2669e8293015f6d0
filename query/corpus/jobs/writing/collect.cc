#include <fcntl.h>

#include <algorithm>

#include "core/base/bytes.h"
#include "query/corpus/jobs/writing/writing.h"

namespace nearkin {
namespace {

// The pieces [begin, end), which are all those of one file.
struct WrittenFile {
  const Piece& first() const { return job.corpus().pieces[begin]; }
  absl::StatusOr<std::string> Target(std::string_view folder) const {
    return job.MakeOutputPath(folder, first().source);
  }

  absl::Status ForEach(size_t key, absl::FunctionRef<absl::Status(std::string_view)> visit) const {
    for (size_t piece = begin; piece < end; ++piece)
      NK_RETURN_IF_ERROR(ForEachSection(job.PathOf(kWriteStage, piece), key, visit));
    return absl::OkStatus();
  }

  const Job& job;
  size_t begin;
  size_t end;
};

// The first piece has written its records into the file itself.
absl::Status JoinRecords(const WrittenFile& file) {
  std::vector<uint64_t> sizes;
  NK_RETURN_IF_ERROR(file.ForEach(kSizeKey, [&](std::string_view bytes) {
    sizes.push_back(LoadFixed<uint64_t>(bytes.data()));
    return absl::OkStatus();
  }));
  if (sizes.empty()) return absl::OkStatus();  // So have all the others.
  NK_ASSIGN_OR_RETURN(const std::string target, file.Target(kKeptFolder));
  NK_ASSIGN_OR_RETURN(const File whole, File::Open(target, O_WRONLY));
  Buffer<char> bytes;
  for (uint64_t i = 1, offset = sizes[0]; i < sizes.size(); offset += sizes[i++]) {
    NK_ASSIGN_OR_RETURN(const File part,
                        File::OpenToRead(PartPath(file.job, file.begin + i, kKeptFolder)));
    for (uint64_t at = 0; at < sizes[i]; at += bytes.size()) {
      bytes.resize(std::min<uint64_t>(sizes[i] - at, 512 << 10));
      NK_RETURN_IF_ERROR(part.ReadAt(at, bytes));
      NK_RETURN_IF_ERROR(whole.WriteAt(offset + at, View(bytes)));
    }
  }
  return absl::OkStatus();
}

absl::Status JoinParquet(const WrittenFile& file, const ParquetCopier& parquet) {
  for (const std::string_view folder : {kKeptFolder, kUnreadableFolder}) {
    std::vector<std::string> parts;
    for (size_t piece = file.begin; piece < file.end; ++piece) {
      if (std::string part = PartPath(file.job, piece, folder); Exists(part))
        parts.push_back(std::move(part));
    }
    if (parts.empty()) continue;
    NK_ASSIGN_OR_RETURN(const std::string target, file.Target(folder));
    NK_RETURN_IF_ERROR(parquet.join(parts, target));
  }
  return absl::OkStatus();
}

// The parts go at once, so that the disk holds only one file twice. A mark says so to a run that
// resumes.
absl::Status JoinParts(const WrittenFile& file, const ParquetCopier& parquet) {
  const std::string mark = PartPath(file.job, file.begin, "joined");
  if (!Exists(mark)) {
    NK_RETURN_IF_ERROR(file.first().shape.kind == InputKind::kRows ? JoinParquet(file, parquet)
                                                                   : JoinRecords(file));
    NK_RETURN_IF_ERROR(File::Create(mark).status());
  }
  for (size_t piece = file.begin; piece < file.end; ++piece) {
    for (const std::string_view folder : {kKeptFolder, kUnreadableFolder})
      NK_RETURN_IF_ERROR(RemoveAll(PartPath(file.job, piece, folder)));
  }
  return absl::OkStatus();
}

absl::Status SetAside(const WrittenFile& file) {
  File unread;
  NK_RETURN_IF_ERROR(file.ForEach(kSetAsideKey, [&](std::string_view records) {
    if (!unread.is_open()) {
      NK_ASSIGN_OR_RETURN(const std::string target, file.Target(kUnreadableFolder));
      NK_ASSIGN_OR_RETURN(unread, File::Create(target));
    }
    return unread.Write(records);
  }));
  // What follows damage to compressed data can be set aside only with the whole file.
  bool broken_off = false;
  NK_RETURN_IF_ERROR(file.ForEach(kBrokenOffKey, [&](std::string_view) {
    broken_off = true;
    return absl::OkStatus();
  }));
  if (!broken_off) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const std::string target, file.Target(kUnreadableFolder));
  return CopyFile(file.first().inputs[0].path, target);
}

}  // namespace

absl::Status CollectWritten(const Job& job, std::string_view log, const ParquetCopier& parquet) {
  NK_ASSIGN_OR_RETURN(File lines, File::Create(job.paths().result(log)));
  const std::vector<Piece>& pieces = job.corpus().pieces;
  for (size_t begin = 0, end = 0; begin < pieces.size(); begin = end) {
    for (++end; end < pieces.size() && pieces[end].continues();) ++end;
    if (pieces[begin].reference) continue;
    const WrittenFile file = {job, begin, end};
    NK_RETURN_IF_ERROR(
        file.ForEach(kLogKey, [&](std::string_view text) { return lines.Write(text); }));
    if (end - begin > 1) NK_RETURN_IF_ERROR(JoinParts(file, parquet));
    NK_RETURN_IF_ERROR(SetAside(file));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
