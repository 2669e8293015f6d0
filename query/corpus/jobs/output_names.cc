#include "query/corpus/jobs/output_names.h"

#include <absl/container/flat_hash_set.h>

#include <filesystem>

namespace nearkin {
namespace {

std::string PipeName(size_t ordinal, const InputShape& shape) {
  constexpr const char* kKinds[] = {".jsonl", ".txt", ".csv", "", "", "", ".json", ".warc"};
  constexpr const char* kCompressions[] = {"", ".gz", ".zst", ".xz", ".bz2"};
  return fmt::format("stdin{}{}{}", ordinal == 1 ? "" : std::to_string(ordinal),
                     kKinds[static_cast<int>(shape.kind)],
                     kCompressions[static_cast<int>(shape.compression)]);
}

// A file may not share its name with another, or with a folder.
bool Clash(const std::vector<std::string>& names) {
  const absl::flat_hash_set<std::string_view> files(names.begin(), names.end());
  for (const std::string_view name : names) {
    for (size_t slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
      if (files.contains(name.substr(0, slash))) return true;
    }
  }
  return files.size() < names.size();
}

}  // namespace

std::string AbsolutePath(const std::string& path) {
  std::string absolute = std::filesystem::absolute(path).lexically_normal();
  if (absolute.ends_with('/')) absolute.pop_back();
  return absolute;
}

bool IsWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::vector<std::string> OutputNames(std::span<const Input> inputs,
                                     std::span<const InputShape> shapes) {
  std::vector<std::string> names;
  size_t pipes = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    names.push_back(inputs[i].relative.empty() ? PipeName(++pipes, shapes[i]) : inputs[i].relative);
  }
  if (!Clash(names)) return names;

  std::optional<std::string> shared;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].relative.empty()) continue;
    names[i] = AbsolutePath(inputs[i].path);
    if (!shared) shared = names[i];
    while (!IsWithin(names[i], *shared) || names[i] == *shared) shared->resize(shared->rfind('/'));
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].relative.empty()) names[i].erase(0, shared->size() + 1);
  }
  // What is left is a pipe with a file's name, or paths that differ only by way of links.
  if (!Clash(names)) return names;
  for (size_t i = 0; i < inputs.size(); ++i) names[i] = fmt::format("{}/{}", i + 1, names[i]);
  return names;
}

}  // namespace nearkin
