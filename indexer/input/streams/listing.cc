#include "indexer/input/streams/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <span>

#include <algorithm>
#include <cerrno>
#include <set>

#include "core/platform/files.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "storage/files/markers.h"

namespace nearkin {
namespace {

Input Describe(std::string path, std::string_view relative, const struct stat& info) {
  return {.path = path,
          .name = EscapeName(path),
          .relative = std::string(relative),
          .size = S_ISREG(info.st_mode) ? static_cast<uint64_t>(info.st_size) : 0,
          .modified = ModifiedNanoseconds(info)};
}

// Follows symbolic links, but enters each folder once.
class FolderWalk {
 public:
  FolderWalk(const std::string& root, const FileChoice& choice, std::vector<Input>& inputs)
      : root_(root.substr(0, root.find_last_not_of('/') + 1) + "/"),
        choice_(choice),
        inputs_(inputs) {}

  bool passed_over() const { return passed_over_; }

  void Visit(const std::string& relative) {
    const std::string path = root_ + relative;
    struct stat info {};
    const bool there = stat(path.c_str(), &info) == 0;
    if (!relative.empty() && !IsChosen(relative, S_ISDIR(info.st_mode))) return;
    if (!there) return AddUnread(relative, "open");
    if (S_ISREG(info.st_mode)) return inputs_.push_back(Describe(path, relative, info));
    if (!S_ISDIR(info.st_mode)) {
      Input& input = inputs_.emplace_back(Describe(path, relative, info));
      input.problem = BadInput("{}: not a regular file. Name it by itself to read it.", input.name);
      return;
    }
    if (!entered_.emplace(info.st_dev, info.st_ino).second) return;

    std::vector<std::string> names;
    DIR* folder = opendir(path.c_str());
    if (folder == nullptr) return AddUnread(relative, "open");
    while (const dirent* entry = (errno = 0, readdir(folder))) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != ".." && !IsLitter(name)) names.emplace_back(name);
    }
    if (errno != 0) AddUnread(relative, "list");
    closedir(folder);
    // An index is often kept beside what it holds.
    if (std::ranges::count(names, kIndexMarkerName) > 0) return;
    std::ranges::sort(names);
    for (const std::string& name : names) Visit(relative.empty() ? name : relative + "/" + name);
  }

 private:
  bool IsChosen(const std::string& relative, bool folder) {
    const bool chosen = !choice_.Excludes(relative, folder) &&
                        (folder || choice_.Includes(relative) || HasArchiveExtension(relative));
    passed_over_ |= !chosen;
    return chosen;
  }

  void AddUnread(const std::string& relative, std::string_view action) {
    const int error = errno;
    Input& input = inputs_.emplace_back(Describe(root_ + relative, relative, {}));
    input.problem = SystemError(input.name, action, error);
  }

  std::string root_;
  const FileChoice& choice_;
  std::vector<Input>& inputs_;
  bool passed_over_ = false;
  std::set<std::pair<dev_t, ino_t>> entered_;
};

// A table among essays is somebody's attachment; among other tables it is the data.
void MarkIncidental(std::span<Input> folder) {
  const size_t record_files = std::ranges::count_if(folder, [](const Input& input) {
    return RecordFormatOf(input.path) != InputFormat::kAuto || HasWarcExtension(input.path);
  });
  for (Input& input : folder) input.incidental = 2 * record_files <= folder.size();
}

}  // namespace

absl::Status NothingChosen() {
  return BadRequest(
      "`include` and `exclude` leave none of the files. Give patterns such as '*.py' or 'src/**'.");
}

absl::StatusOr<std::vector<Input>> ListInputs(const std::vector<std::string>& paths,
                                              const FileChoice& choice) {
  if (std::ranges::count(paths, "-") > 1) return BadRequest("name standard input (-) only once");
  std::vector<Input> inputs;
  const auto shared = choice.empty() ? nullptr : std::make_shared<const FileChoice>(choice);
  bool passed_over = false;
  for (const std::string& path : paths) {
    struct stat info {};
    if (path == "-") {
      inputs.push_back({.path = path, .name = path, .relative = path});
    } else if (stat(path.c_str(), &info) != 0) {
      return SystemError(EscapeName(path), "open", errno);
    } else if (S_ISDIR(info.st_mode)) {
      if (stat(fmt::format("{}/{}", path, kIndexMarkerName).c_str(), &info) == 0) {
        return BadRequest(
            "{}: this is an index, and documents are needed here. Give it as the command's index, "
            "or print its documents with `nearkin export`.",
            EscapeName(path));
      }
      const size_t first = inputs.size();
      FolderWalk walk(path, choice, inputs);
      walk.Visit("");
      passed_over |= walk.passed_over();
      MarkIncidental(std::span(inputs).subspan(first));
    } else {
      inputs.push_back(Describe(path, BaseName(path), info));
      inputs.back().pipe = !S_ISREG(info.st_mode);
    }
  }
  if (inputs.empty() && passed_over) return At(EscapeName(paths[0]), NothingChosen());
  for (Input& input : inputs) input.choice = shared;
  return inputs;
}

absl::StatusOr<std::vector<Input>> ListInputSet(const InputSet& set, const FileChoice& choice) {
  NK_ASSIGN_OR_RETURN(std::vector<Input> inputs, ListInputs(set.paths, choice));
  for (const Input& input : set.in_memory) {
    inputs.push_back(input);
    if (!choice.empty()) inputs.back().choice = std::make_shared<const FileChoice>(choice);
  }
  return inputs;
}

}  // namespace nearkin
