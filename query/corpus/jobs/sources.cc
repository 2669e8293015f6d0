#include "query/corpus/jobs/sources.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "indexer/input/named_fields.h"
#include "indexer/input/reader.h"
#include "indexer/input/streams/encoding.h"
#include "indexer/input/streams/names.h"
#include "indexer/input/streams/source.h"
#include "query/corpus/jobs/output_names.h"

namespace nearkin {
namespace {

namespace fs = std::filesystem;

absl::Status CopyPipe(const Input& input, const std::string& copy, Workers& workers,
                      Observer& observer) {
  NK_ASSIGN_OR_RETURN(File from, input.path == "-" ? File{dup(STDIN_FILENO), "standard input"}
                                                   : File::OpenToRead(input.path));
  NK_ASSIGN_OR_RETURN(File to, File::Create(copy));
  observer.Begin("copying the input", 0, Observer::Unit::kBytes);
  for (std::vector<char> bytes(1 << 20);;) {
    NK_RETURN_IF_ERROR(workers.CheckInterrupt());
    // A silent pipe must not hold up an interrupt.
    constexpr int kPatienceMilliseconds = 50;
    pollfd pipe = {.fd = from.descriptor(), .events = POLLIN};
    if (from.is_open() && poll(&pipe, 1, kPatienceMilliseconds) <= 0) continue;
    NK_ASSIGN_OR_RETURN(const size_t size, from.ReadSome(bytes));
    if (size == 0) return absl::OkStatus();
    NK_RETURN_IF_ERROR(to.Write({bytes.data(), size}));
    observer.Advance(size);
  }
}

// The output folder is not an input just because it lies in one. An earlier result that is named on
// purpose must not be the one that this run replaces.
absl::Status LeaveOutOutput(const std::string& output, std::vector<Input>& inputs) {
  std::error_code error;
  const std::string real_output = fs::canonical(output, error);
  std::vector<std::string> entries = {fmt::format("{}/{}", real_output, kWorkFolder)};
  for (const std::string& entry : ResultEntries(output))
    entries.push_back(fmt::format("{}/{}", real_output, entry));
  absl::Status status;
  std::erase_if(inputs, [&](const Input& input) {
    // Resolving every path is slow, and the folder of a first run holds only its workspace.
    if (input.path.empty() ||
        (entries.size() == 1 && input.path.find(kWorkFolder) == input.path.npos))
      return false;
    const std::string real = fs::canonical(input.path, error);
    if (std::ranges::none_of(entries,
                             [&](const std::string& entry) { return IsWithin(real, entry); }))
      return false;
    const bool walked_into =
        real.ends_with("/" + input.relative) &&
        IsWithin(real_output, real.substr(0, real.size() - input.relative.size() - 1)) &&
        input.relative.find('/') != input.relative.npos;
    if (!walked_into) {
      status.Update(
          BadRequest("{}: this input is part of the result that would be replaced. Name "
                     "another output folder.",
                     input.name));
    }
    return true;
  });
  return status;
}

// The files among a job's inputs. Two paths are the same file if they lead to the same entry of the
// same folder. A hard link, or another link to the same data, is a copy like any other.
class InputFiles {
 public:
  // Leaves out each file that is named again.
  explicit InputFiles(std::vector<Input>& inputs) {
    // Resolving paths takes as long as reading small files, so sizes and times go first.
    absl::flat_hash_map<Stamp, size_t> alike;
    for (const Input& input : inputs) ++alike[StampOf(input)];
    std::erase_if(inputs, [&](const Input& input) {
      if (!IsFile(input)) return false;
      paths_.try_emplace(StampOf(input), input.path);
      return alike[StampOf(input)] > 1 && !entries_.insert(EntryOf(input.path)).second;
    });
  }

  // Whether `reference` is one of them, or a symbolic link to one.
  bool Holds(const Input& reference) {
    const auto found = paths_.find(StampOf(reference));
    if (!IsFile(reference) || found == paths_.end()) return false;
    entries_.insert(EntryOf(found->second));
    std::error_code error;
    return entries_.contains(EntryOf(reference.path)) ||
           entries_.contains(fs::canonical(reference.path, error).native());
  }

 private:
  using Stamp = std::pair<uint64_t, int64_t>;

  static Stamp StampOf(const Input& input) { return {input.size, input.modified}; }
  static bool IsFile(const Input& input) { return !input.path.empty() && !IsStream(input); }

  std::string EntryOf(const std::string& path) {
    const std::string_view name = BaseName(path);
    const auto [folder, fresh] = folders_.try_emplace(path.substr(0, path.size() - name.size()));
    std::error_code error;
    if (fresh) folder->second = fs::weakly_canonical(folder->first + ".", error);
    return fs::path(folder->second) / name;
  }

  absl::flat_hash_map<Stamp, std::string> paths_;  // One for each stamp.
  absl::flat_hash_set<std::string> entries_;
  absl::flat_hash_map<std::string, std::string> folders_;  // As named, and as resolved.
};

absl::Status LeaveOutWork(const JobOptions& options, std::vector<Input>& inputs,
                          Observer& observer) {
  if (!options.output.empty()) NK_RETURN_IF_ERROR(LeaveOutOutput(options.output, inputs));
  return KeepOnlyKept(inputs, observer);
}

absl::StatusOr<std::vector<Input>> ListReference(const JobOptions& options, const std::string& path,
                                                 InputFiles& inputs, Observer& observer) {
  NK_ASSIGN_OR_RETURN(std::vector<Input> files, ListInputsFrom(options.working_folder, {path}));
  NK_RETURN_IF_ERROR(LeaveOutWork(options, files, observer));
  const size_t own = std::erase_if(files, [&](const Input& file) { return inputs.Holds(file); });
  if (files.empty()) {
    return BadRequest("{}: this `reference` holds {}. Name the earlier data, or leave it out.",
                      EscapeName(path), own > 0 ? "nothing but the input itself" : "no files");
  }
  if (own > 0) {
    observer.Note(fmt::format("{}: {} of the files here {} input, and so no reference.",
                              EscapeName(path), own, own == 1 ? "is" : "are"));
  }
  return files;
}

}  // namespace

absl::Status KeepOnlyKept(std::vector<Input>& inputs, Observer& observer) {
  std::vector<std::string> entries, kept;
  for (const Input& input : inputs) {
    const std::string_view name = BaseName(input.path);
    if (name != kSummaryFile && name != kWorkSign) continue;
    const std::string folder = fs::path(input.path).parent_path();
    if (name == kWorkSign) {
      return BadRequest("{}: this is the work of an unfinished run. Finish it, or remove it.",
                        EscapeName(folder));
    }
    if (!IsFinishedResult(folder)) continue;
    observer.Note(
        fmt::format("{}: a finished result. Its {}/ is read, and not its logs or its report.",
                    EscapeName(folder), kKeptFolder));
    for (const std::string& entry : ResultEntries(folder)) {
      (entry == kKeptFolder ? kept : entries).push_back(fmt::format("{}/{}", folder, entry));
    }
  }
  std::erase_if(inputs, [&](const Input& input) {
    return std::ranges::any_of(
        entries, [&](const std::string& entry) { return IsWithin(input.path, entry); });
  });
  // So that the next result has kept/a.jsonl, and not kept/kept/a.jsonl.
  for (Input& input : inputs) {
    const auto folder =
        std::ranges::find_if(kept, [&](const auto& each) { return IsWithin(input.path, each); });
    if (folder == kept.end()) continue;
    const std::string inner = fmt::format("{}{}", kKeptFolder, input.path.substr(folder->size()));
    if (input.relative.ends_with(inner))
      input.relative.erase(input.relative.size() - inner.size(), kKeptFolder.size() + 1);
  }
  return absl::OkStatus();
}

std::string PathFrom(const std::string& folder, const std::string& path) {
  return folder.empty() || path == "-" || path.starts_with('/') ? path : folder + "/" + path;
}

absl::StatusOr<std::vector<Input>> ListInputsFrom(const std::string& folder,
                                                  const std::vector<std::string>& paths,
                                                  const FileChoice& choice) {
  if (folder.empty()) return ListInputs(paths, choice);
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    const std::string here = PathFrom(folder, path);
    absl::StatusOr<std::vector<Input>> listed = ListInputs({here}, choice);
    if (listed.status() == At(EscapeName(here), NothingChosen())) continue;  // Others have files.
    NK_RETURN_IF_ERROR(listed.status());
    for (Input& input : *listed) {
      input.name = EscapeName(std::string_view(input.path).substr(here.size() - path.size()));
      inputs.push_back(std::move(input));
    }
  }
  return inputs;
}

absl::StatusOr<Sources> PrepareSources(const JobOptions& options, std::vector<Input> inputs,
                                       const WorkPaths& paths, bool attach, Workers& workers,
                                       Observer& observer) {
  NK_RETURN_IF_ERROR(LeaveOutWork(options, inputs, observer));
  InputFiles files(inputs);
  Sources sources;
  for (const std::string& path : options.references) {
    NK_ASSIGN_OR_RETURN(std::vector<Input> listed, ListReference(options, path, files, observer));
    std::ranges::move(listed, std::back_inserter(sources.all));
    sources.reference_ends.push_back(sources.all.size());
  }
  std::ranges::move(inputs, std::back_inserter(sources.all));
  if (std::ranges::count(sources.all, "-", &Input::path) > 1)
    return BadRequest("standard input (-) can be the input or one `reference`, but not both.");
  size_t copies = 0;
  for (Input& input : sources.all) {
    // Copying a document or an archive to the result takes a file.
    if (input.bytes && !options.output.empty()) {
      input.path = paths.pipe(copies++);
      if (!attach) NK_RETURN_IF_ERROR(WriteFileAtomically(input.path, *input.bytes));
      NK_ASSIGN_OR_RETURN(const std::vector<Input> listed, ListInputs({input.path}));
      input.modified = listed[0].modified;
      input.bytes = nullptr;
    }
    if (input.rows || !IsStream(input)) continue;
    const std::string copy = paths.pipe(copies++);
    if (!attach) NK_RETURN_IF_ERROR(CopyPipe(input, copy, workers, observer));
    NK_ASSIGN_OR_RETURN(const std::vector<Input> listed, ListInputs({copy}));
    // Under the name "-" it is read as standard input is.
    input = {.path = copy,
             .name = "-",
             .size = listed[0].size,
             .modified = listed[0].modified,
             .choice = input.choice};
    NK_RETURN_IF_ERROR(CheckNamedFields({&input, 1}, options.input));
  }
  return sources;
}

}  // namespace nearkin
