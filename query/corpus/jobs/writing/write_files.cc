#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "indexer/output/record_editor.h"
#include "query/corpus/jobs/writing/writing.h"

namespace nearkin {
namespace {

absl::StatusOr<unsigned> ModeOf(const Input& input) {
  struct stat info {};
  if (stat(input.path.c_str(), &info) != 0) return SystemError(input.name, "read", errno);
  return info.st_mode & 0777;
}

// Returns false if `target` exists. For a small file, a draft and a rename cost more than the copy.
absl::StatusOr<bool> CopyToNewFile(const Input& input, const std::string& target,
                                   Buffer<char>& bytes) {
  constexpr uint64_t kMostBytes = 1 << 20;
  NK_ASSIGN_OR_RETURN(const File from, File::OpenToRead(input.path));
  struct stat info {};
  if (fstat(from.descriptor(), &info) != 0) return SystemError(input.name, "read", errno);
  const int descriptor =
      open(target.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, info.st_mode & 0777);
  if (descriptor < 0 && errno == EEXIST) return false;
  if (descriptor < 0) return SystemError(target, "create", errno);
  File to(descriptor, target);
  for (uint64_t at = 0; at < input.size; at += bytes.size()) {
    bytes.resize(std::min(kMostBytes, input.size - at));
    if (const absl::Status read = from.ReadAt(at, bytes); !read.ok()) {
      NK_RETURN_IF_ERROR(CheckUnchanged(input));
      return read;
    }
    NK_RETURN_IF_ERROR(to.Write(View(bytes)));
  }
  return true;
}

absl::Status CopyWhole(const Writing& writing, size_t i, std::string_view folder,
                       Buffer<char>& bytes) {
  const Input& input = writing.source().inputs[i];
  NK_ASSIGN_OR_RETURN(const std::string target, writing.Target(folder, i));
  NK_ASSIGN_OR_RETURN(const bool copied, CopyToNewFile(input, target, bytes));
  if (copied) return absl::OkStatus();
  // An earlier attempt at this task began it, and may still be writing.
  const std::string draft = writing.Draft();
  NK_RETURN_IF_ERROR(CopyFile(input.path, draft));
  return Rename(draft, target);
}

absl::Status WriteChanged(const Writing& writing, size_t i, std::string_view bytes) {
  const std::string draft = writing.Draft();
  NK_ASSIGN_OR_RETURN(const unsigned mode, ModeOf(writing.source().inputs[i]));
  NK_ASSIGN_OR_RETURN(File file, File::Create(draft, mode));
  NK_RETURN_IF_ERROR(file.Write(bytes));
  return writing.Place(draft, kKeptFolder, i);
}

}  // namespace

absl::Status WriteFiles(const Writing& writing) {
  const InputOptions& options = writing.job.corpus().input;
  Buffer<char> bytes;
  Block block;
  Change change;
  std::string log;
  for (size_t i = 0; i < writing.source().inputs.size(); ++i) {
    const Input& input = writing.source().inputs[i];
    writing.resources.observer.Advance(input.size);
    NK_RETURN_IF_ERROR(writing.resources.workers.CheckInterrupt());
    NK_ASSIGN_OR_RETURN(const std::optional<Ruling> ruling,
                        writing.rulings.NextBefore(writing.extent.first_number + i + 1));
    const Document* document = nullptr;
    const auto parse = [&]() -> absl::StatusOr<const Document*> {
      NK_RETURN_IF_ERROR(BlockReader({&input, 1}, options).Next(block).status());
      if (block.files() == nullptr || block.size() != 1) return OtherRecords(input.name);
      return document = &block.Parse(0);
    };
    NK_ASSIGN_OR_RETURN(const Fate fate,
                        writing.Judge(ruling ? &*ruling : nullptr,
                                      /*has_fields=*/false, parse, 0, change, log));
    NK_RETURN_IF_ERROR(writing.FileLog(log, /*all=*/false));
    if (fate == Fate::kDropped) continue;
    // What cannot even be opened has been named as a problem, and there is nothing to copy.
    if (fate == Fate::kSetAside && (!input.problem.ok() || access(input.path.c_str(), R_OK) != 0))
      continue;
    if (fate == Fate::kChanged) {
      NK_RETURN_IF_ERROR(CutTextFile(document->raw, options, change.cuts, bytes));
      NK_RETURN_IF_ERROR(WriteChanged(writing, i, View(bytes)));
    } else {
      NK_RETURN_IF_ERROR(
          CopyWhole(writing, i, fate == Fate::kKept ? kKeptFolder : kUnreadableFolder, bytes));
    }
    NK_RETURN_IF_ERROR(CheckUnchanged(input));
  }
  return writing.FileLog(log, /*all=*/true);
}

}  // namespace nearkin
