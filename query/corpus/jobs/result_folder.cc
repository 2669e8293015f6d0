#include "query/corpus/jobs/result_folder.h"

#include <absl/strings/str_split.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "storage/files/file.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;

std::string PathIn(const std::string& folder, std::string_view name) {
  return fmt::format("{}/{}", folder, name);
}

// Sorted. Nothing if the folder has no list.
std::optional<std::vector<std::string>> ReadContents(const std::string& folder) {
  const absl::StatusOr<std::string> bytes = ReadFile(PathIn(folder, kContentsFile));
  if (!bytes.ok()) return std::nullopt;
  return std::vector<std::string>(absl::StrSplit(*bytes, '\0', absl::SkipEmpty()));
}

// The paths from `folder` of all but folders at or under `entry`, sorted. Links are not followed.
absl::StatusOr<std::vector<std::string>> FilesUnder(const std::string& folder,
                                                    std::string_view entry) {
  const std::string root = PathIn(folder, entry);
  std::vector<std::string> files;
  std::error_code error;
  const fs::file_status status = fs::symlink_status(root, error);
  if (!fs::exists(status)) return files;
  if (!fs::is_directory(status)) return std::vector{std::string(entry)};
  for (fs::recursive_directory_iterator next(root, error), end; next != end;
       next.increment(error)) {
    if (next->is_symlink() || !next->is_directory())
      files.push_back(next->path().native().substr(folder.size() + 1));
  }
  if (error) return SystemError(root, "list", error.value());
  std::ranges::sort(files);
  return files;
}

std::string SummaryOf(const std::string& folder) {
  return ReadFile(PathIn(folder, kSummaryFile)).value_or("");
}

// When a file was last written or moved, in seconds.
time_t ChangedAt(const std::string& path) {
  struct stat info {};
  return lstat(path.c_str(), &info) == 0 ? info.st_ctime : 0;
}

// The logs of a result that has no list, by what its summary counts.
std::vector<std::string_view> InferLogs(std::string_view summary) {
  std::vector<std::string_view> logs;
  if (summary.find("\"removed\":") != summary.npos) logs.push_back(kRemovedFile);
  if (summary.find("\"cuts\":") != summary.npos) logs.push_back(kCutsFile);
  return logs;
}

// What stands in for the list in a finished result that has none. The summary names each shard.
// Single documents and standard input have no name there, but were in place before it.
absl::StatusOr<std::vector<std::string>> InferContents(const std::string& folder) {
  const std::string summary = SummaryOf(folder);
  const auto names = [&](std::string_view name) {
    return summary.find(fmt::format("\"{}\"", name)) != summary.npos ||
           summary.find(fmt::format("/{}\"", name)) != summary.npos;
  };
  const bool some_unnamed = names("(single documents)") || names("-");
  const time_t finished = ChangedAt(PathIn(folder, kSummaryFile));
  std::vector<std::string> own = {std::string(kReportFile), std::string(kSummaryFile)};
  for (const std::string_view log : InferLogs(summary)) own.emplace_back(log);
  for (const std::string_view entry : {kKeptFolder, kUnreadableFolder}) {
    NK_ASSIGN_OR_RETURN(std::vector<std::string> files, FilesUnder(folder, entry));
    for (std::string& file : files) {
      if ((some_unnamed && ChangedAt(PathIn(folder, file)) <= finished) || names(BaseName(file)))
        own.push_back(std::move(file));
    }
  }
  std::ranges::sort(own);
  return own;
}

}  // namespace

bool IsFinishedResult(const std::string& folder) {
  if (!Exists(PathIn(folder, kKeptFolder))) return false;
  const std::string summary = SummaryOf(folder);
  if (Exists(PathIn(folder, kContentsFile))) return !summary.empty();
  // The list is hidden, so copying a result can lose it.
  return std::ranges::all_of(std::array{"\"documents\"", "\"settings\"", "\"shards\""},
                             [&](const char* key) { return summary.find(key) != summary.npos; });
}

bool HoldsDocuments(const std::string& folder) {
  return IsFinishedResult(folder) && !SummaryOf(folder).starts_with("{\"documents\":0,");
}

std::vector<std::string> ResultEntries(const std::string& folder) {
  const auto contents = ReadContents(folder);
  if (!contents && !IsFinishedResult(folder)) return {};
  std::vector<std::string> entries = {std::string(kSummaryFile), std::string(kKeptFolder)};
  const std::vector<std::string_view> logs = InferLogs(contents ? "" : SummaryOf(folder));
  std::error_code error;
  for (const fs::directory_entry& found : fs::directory_iterator(folder, error)) {
    const std::string name = found.path().filename();
    const bool own = contents ? std::ranges::binary_search(*contents, name)
                              : name == kReportFile || std::ranges::count(logs, name) > 0;
    if ((own && name != kSummaryFile) || name == kUnreadableFolder) entries.push_back(name);
  }
  entries.emplace_back(kContentsFile);
  return entries;
}

absl::Status CheckReplaceable(const std::string& folder, std::span<const std::string_view> logs,
                              bool overwrite) {
  auto contents = ReadContents(folder);
  const bool earlier = contents || IsFinishedResult(folder);
  if (earlier && !overwrite) {
    return BadRequest("{}: an earlier result is here. Name another folder, or give `overwrite`.",
                      folder);
  }
  if (earlier && !contents) {
    NK_ASSIGN_OR_RETURN(contents, InferContents(folder));
  }
  std::vector entries = {kKeptFolder, kUnreadableFolder, kReportFile, kSummaryFile};
  entries.insert(entries.begin() + 2, logs.begin(), logs.end());
  for (const std::string_view entry : entries) {
    NK_ASSIGN_OR_RETURN(const std::vector<std::string> files, FilesUnder(folder, entry));
    for (const std::string& file : files) {
      if (contents && (std::ranges::binary_search(*contents, file) || IsLitter(BaseName(file))))
        continue;
      return BadRequest(
          "{}: nearkin did not make this file, and the result would take its place. Move it, or "
          "name another folder.",
          EscapeName(PathIn(folder, file)));
    }
  }
  return absl::OkStatus();
}

absl::Status WriteContents(const std::string& folder) {
  NK_ASSIGN_OR_RETURN(const std::vector<std::string> files, FilesUnder(folder, ""));
  std::string bytes;
  for (const std::string& file : files) {
    if (file != kContentsFile) bytes.append(file).push_back('\0');
  }
  NK_ASSIGN_OR_RETURN(File list, File::Create(PathIn(folder, kContentsFile)));
  return list.Write(bytes);
}

absl::Status ClearResult(const std::string& folder) {
  for (const std::string& entry : ResultEntries(folder))
    NK_RETURN_IF_ERROR(RemoveAll(PathIn(folder, entry)));
  return absl::OkStatus();
}

}  // namespace nearkin
