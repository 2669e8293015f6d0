#include "query/essays/authors/authors.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/union_find.h"
#include "indexer/input/streams/encoding.h"
#include "query/essays/authors/downloads.h"
#include "query/essays/authors/person_name.h"
#include "query/essays/authors/roster.h"

namespace nearkin {
namespace {

// The part of `path` from `begin` to the next slash; empty if that is the file itself.
std::string_view FolderAt(std::string_view path, size_t begin) {
  const size_t end = path.find('/', begin);
  return end == path.npos ? std::string_view() : path.substr(begin, end - begin);
}

void NameAfterFolder(std::string_view path, size_t begin, Attribution& found) {
  const std::string_view folder = FolderAt(path, begin);
  if (folder.empty()) return;
  const std::string_view name =
      folder.substr(0, folder.size() - (folder.ends_with(".zip") ? 4 : 0));
  found.author = {.name = std::string(name),
                  .ids = {fmt::format("folder:{}", path.substr(0, begin + folder.size()))},
                  .basis = AuthorBasis::kFolder};
  if (!IsLabel(name)) found.author.names = {FoldName(name)};
  found.download = path.substr(0, begin);
  found.loose_fit = false;
}

void ReadFolders(std::span<const NamedFile> files, std::string input,
                 std::span<Attribution> found) {
  if (!input.ends_with('/')) input += '/';
  std::vector<size_t> inside;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].path.starts_with(input) && (found[i].author.ids.empty() || found[i].loose_fit))
      inside.push_back(i);
  }
  if (inside.empty()) return;
  // An archive often wraps the class in one more folder.
  size_t begin = input.size();
  for (size_t next = begin;;) {
    const std::string_view only = FolderAt(files[inside.front()].path, next);
    const auto differs = [&](size_t i) { return FolderAt(files[i].path, next) != only; };
    if (std::ranges::any_of(inside, differs)) {
      begin = next;
      break;
    }
    if (only.empty()) break;
    begin = next;
    next += only.size() + 1;
  }
  for (const size_t i : inside) NameAfterFolder(files[i].path, begin, found[i]);
}

// Joins the files that are one author's.
class Parties {
 public:
  explicit Parties(std::span<Attribution> found) : found_(found), sets_(found.size()) {}

  // Before a roster passes ids from file to file. An id that only loosely fitting names give, as
  // "essay_1_2_final.docx" does, joins files only within their folder. It gives the id to a late
  // file of a student whom a real download names.
  void SetLooseIdsAside() {
    std::set<std::pair<std::string_view, std::string_view>> sure;
    for (const Attribution& file : found_) {
      if (!file.loose_fit && !file.author.ids.empty())
        sure.emplace(file.author.ids.front(), file.author.name);
    }
    for (uint32_t i = 0; i < found_.size(); ++i) {
      Author& author = found_[i].author;
      if (!found_[i].loose_fit || sure.contains({author.ids.front(), author.name})) continue;
      loose_ids_.emplace_back(i, std::move(author.ids.front()));
      author.ids.clear();
    }
  }

  void Correct(uint32_t file, const Author& author) {
    std::erase_if(loose_ids_, [&](const auto& loose) { return loose.first == file; });
    found_[file].author = author;
    found_[file].author.basis = AuthorBasis::kTeacher;
  }

  void Number() {
    JoinByIds();
    JoinByNames();
    for (uint32_t i = 0; i < found_.size(); ++i) found_[i].party = sets_.Root(i);
  }

 private:
  void JoinByIds() {
    std::map<std::string, uint32_t> first;
    const auto join = [&](std::string key, uint32_t i) {
      sets_.Join(first.emplace(std::move(key), i).first->second, i);
    };
    for (uint32_t i = 0; i < found_.size(); ++i) {
      for (const std::string& id : found_[i].author.ids) join(id, i);
    }
    for (const auto& [i, id] : loose_ids_) {
      if (found_[i].author.ids.empty()) join(fmt::format("{}{}", found_[i].download, id), i);
      Absorb(found_[i].author, {.ids = {id}});
    }
  }

  // Two sections may each have a Sam Lee. A name joins files only where most of the names of one
  // download stand in the other too, as with a class's drafts and its final essays.
  void JoinByNames() {
    std::map<std::string, std::map<std::string_view, uint32_t>> bearers;  // In each download.
    std::map<std::string_view, size_t> sizes;
    for (uint32_t i = 0; i < found_.size(); ++i) {
      const Author& author = found_[i].author;
      if (author.name.empty() || !author.lasting_ids.empty()) continue;
      sizes[found_[i].download] +=
          bearers[FoldName(author.name)].emplace(found_[i].download, i).second;
    }
    std::map<std::pair<std::string_view, std::string_view>,
             std::vector<std::pair<uint32_t, uint32_t>>>
        shared;
    for (const auto& [name, downloads] : bearers) {
      const auto& [first_download, first] = *downloads.begin();
      for (const auto& [download, i] : downloads) {
        if (i != first && IsOwnWork(found_[first].author, found_[i].author))
          shared[{first_download, download}].emplace_back(first, i);
      }
    }
    for (const auto& [two, pairs] : shared) {
      if (pairs.size() < 2 || 2 * pairs.size() <= std::min(sizes[two.first], sizes[two.second]))
        continue;
      for (const auto& [a, b] : pairs) {
        if (sets_.Join(a, b)) found_[b].author.basis = AuthorBasis::kName;
      }
    }
    for (Attribution& file : found_) {
      std::string name = FoldName(file.author.name);
      if (file.author.doubt.empty() && bearers[name].size() > 1)
        file.author.doubt = std::move(name);
    }
  }

  std::span<Attribution> found_;
  UnionFind sets_;
  std::vector<std::pair<uint32_t, std::string>> loose_ids_;
};

}  // namespace

std::optional<Input> RosterInput(const AuthorOptions& options) {
  if (options.roster_file || options.roster.empty()) return options.roster_file;
  return Input{.path = options.roster, .name = EscapeName(options.roster)};
}

absl::StatusOr<Authorship> FindAuthors(std::span<const NamedFile> files,
                                       const AuthorOptions& options) {
  Authorship result{.files = std::vector<Attribution>(files.size())};
  ReadDownloads(files, result.files);
  if (options.folder_per_student) {
    for (const std::string& input : options.inputs) ReadFolders(files, input, result.files);
  }
  Parties parties(result.files);
  parties.SetLooseIdsAside();
  if (const std::optional<Input> input = RosterInput(options)) {
    NK_ASSIGN_OR_RETURN(std::vector<RosterEntry> roster, ReadRoster(*input, files, result.notes));
    if (options.roster_is_borrowed) {
      result.notes.clear();
      std::erase_if(roster, [](const RosterEntry& entry) { return entry.name.empty(); });
      for (RosterEntry& entry : roster)
        entry = {.name = entry.name, .ids = entry.ids, .number = entry.number};
    }
    ApplyRoster(roster, files, options, result);
  }
  for (uint32_t i = 0; i < files.size(); ++i) {
    const auto correction = options.corrections.find(files[i].path);
    if (correction != options.corrections.end()) parties.Correct(i, correction->second);
  }
  parties.Number();
  return result;
}

}  // namespace nearkin
