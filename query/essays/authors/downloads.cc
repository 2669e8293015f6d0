#include "query/essays/authors/downloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

using Role = Attribution::Role;

// In the order of Lms.
constexpr std::array kReaders = {ReadMoodle, ReadBlackboard, ReadBrightspace, ReadCanvas};
using Readings = std::array<Download, kReaders.size()>;

bool IsAttributed(const Entry& entry) { return !entry.found->author.ids.empty(); }

// A student's own file name may fit another system than the one that it came through, so the system
// that most of the folder fits goes first.
void ReadFolder(Readings& readings) {
  std::ranges::stable_sort(readings, std::greater(), &Download::size);
  for (Download& download : readings) {
    std::erase_if(download, IsAttributed);
    if (download.empty()) continue;
    kReaders[static_cast<size_t>(download.front().lms)](download);
    for (const Entry& entry : download) {
      if (IsAttributed(entry)) entry.found->download = entry.download;
    }
  }
}

// Outermost folders first, since what lies inside an entry is the student's.
void ReadEntries(std::span<const NamedFile> files, std::span<Attribution> found) {
  std::map<std::string_view, Readings> folders;
  for (size_t i = 0; i < files.size(); ++i) {
    for (const EntryName& name : ParseEntryNames(files[i].path))
      folders[name.download][static_cast<size_t>(name.lms)].push_back({name, &files[i], &found[i]});
  }
  for (auto& [folder, readings] : folders) ReadFolder(readings);
}

// Within one download, two ids are two people whatever they are called.
void TellNamesakesApart(std::span<Attribution> found) {
  std::map<std::pair<std::string_view, std::string_view>, std::set<std::string>> bearers;
  for (const Attribution& file : found) {
    for (const std::string& name : file.author.names)
      bearers[{file.download, name}].insert(file.author.ids.begin(), file.author.ids.end());
  }
  for (Attribution& file : found) {
    Author& author = file.author;
    for (const std::string& name : author.names) {
      std::ranges::copy_if(bearers[{file.download, name}], std::back_inserter(author.namesakes),
                           [&](const auto& id) { return std::ranges::count(author.ids, id) == 0; });
    }
  }
}

void SetPaperworkAside(std::span<const NamedFile> files, std::span<Attribution> found) {
  std::set<std::string> indexes;
  for (const Attribution& file : found) {
    if (!file.author.ids.empty() && file.author.ids.front().starts_with("brightspace:"))
      indexes.insert(fmt::format("{}index.html", file.download));
  }
  for (size_t i = 0; i < files.size(); ++i) {
    if (indexes.contains(std::string(files[i].path))) found[i].role = Role::kPaperwork;
    if (found[i].role == Role::kEssay && found[i].essay && found[i].essay->empty()) {
      found[i].role = Role::kNoEssay;
      found[i].reason = fmt::format(
          "{}: the student handed in no text and no file. Ask for the essay.", files[i].path);
    }
  }
}

}  // namespace

void ReadBrightspace(const Download& download) {
  const Entry& first = download.front();
  const auto all_have = [&](std::string_view EntryName::*part) {
    return std::ranges::all_of(download,
                               [&](const Entry& each) { return each.*part == first.*part; });
  };
  // The number that all entries share is the assignment's.
  const bool swapped =
      all_have(&Entry::id) && !all_have(&Entry::second_id) && !all_have(&Entry::name);
  for (const Entry& entry : download) {
    Author& author = entry.found->author;
    author.name = entry.name;
    author.number = swapped ? entry.second_id : entry.id;
    author.ids = {fmt::format("brightspace:{}:{}", entry.name, author.number)};
    author.lasting_ids = author.ids;
    if (IsFullName(entry.name)) author.names = {FoldName(entry.name)};
  }
}

void ReadDownloads(std::span<const NamedFile> files, std::span<Attribution> found) {
  ReadTeams(files, found);
  ReadEntries(files, found);
  TellNamesakesApart(found);
  SetPaperworkAside(files, found);
}

}  // namespace nearkin
