// Moodle names an entry "NAME_ID_assignsubmission_PLUGIN" (mod/assign/classes/downloader.php). NAME
// is the student's full name, the word for "Participant" under blind marking, or the group's name.
// ID numbers the student within this one assignment, or is the group's. Before version 4.1, a
// group's files are repeated under each member as "Group-Full Name".
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "query/essays/authors/downloads.h"
#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

// One student's or group's entries.
struct Member {
  std::string_view name;
  std::set<std::pair<std::string_view, std::string_view>> work;  // Each file's name and text.
  std::vector<Author*> authors;
  std::string_view group;  // The start of `name`, with its hyphen.
};

std::vector<Member> MembersOf(const Download& download) {
  std::map<std::pair<std::string_view, std::string_view>, size_t> places;
  std::vector<Member> members;
  for (const Entry& entry : download) {
    const auto [place, added] = places.try_emplace({entry.name, entry.id}, members.size());
    if (added) members.push_back({.name = entry.name});
    members[place->second].work.emplace(entry.rest, entry.file->text);
    members[place->second].authors.push_back(&entry.found->author);
  }
  return members;
}

// The starts of a name that leave a full name after a hyphen, longest first.
std::vector<std::string_view> PossibleGroups(std::string_view name) {
  std::vector<std::string_view> groups;
  for (size_t end = name.size(); end-- > 1;) {
    if (name[end] == '-' && IsFullName(name.substr(end + 1)))
      groups.push_back(name.substr(0, end + 1));
  }
  return groups;
}

// Under blind marking every name ends in the same word, and a group's members have the same name.
bool FindBlindGroups(std::vector<Member>& members) {
  const std::string_view first = members.front().name;
  const size_t hyphen = first.rfind('-');
  if (hyphen == first.npos) return false;
  const std::string_view word = first.substr(hyphen);
  if (!std::ranges::all_of(members, [&](const Member& one) { return one.name.ends_with(word); }))
    return false;
  for (Member& one : members) one.group = one.name.substr(0, one.name.size() - word.size() + 1);
  return true;
}

// "Lab-A-Ada Ex" is in "Lab-A-". "Red-Jean-Luc Roy" is in "Red-" if another member's name says that
// there is such a group.
bool FindNamedGroups(std::vector<Member>& members) {
  std::set<std::string_view> known;
  for (const Member& member : members) {
    const std::vector<std::string_view> groups = PossibleGroups(member.name);
    if (groups.empty()) return false;
    known.insert(groups.front());
  }
  for (Member& member : members) {
    for (const std::string_view group : PossibleGroups(member.name)) {
      if (known.contains(group)) member.group = group;
    }
  }
  return true;
}

// Names have hyphens too, and two students may hand in one file. So every entry must have the form,
// each group's copies must be the same throughout, and there must be more groups than one.
void JoinOldGroups(std::vector<Member>& members, std::string_view download) {
  if (!FindBlindGroups(members) && !FindNamedGroups(members)) return;
  std::map<std::string_view, std::vector<const Member*>> groups;
  for (const Member& member : members) {
    std::vector<const Member*>& group = groups[member.group];
    if (!group.empty() && group.front()->work != member.work) return;
    group.push_back(&member);
  }
  for (const auto& [start, group] : groups) {
    Author all;
    for (const Member* member : group) {
      const std::string_view name = member->name.substr(start.size());
      Absorb(all, {.ids = member->authors.front()->ids});
      if (IsFullName(name) && group.size() > 1) Absorb(all, {.names = {FoldName(name)}});
    }
    for (const Member* member : group) {
      for (Author* author : member->authors) {
        if (groups.size() == 1) author->doubt = fmt::format("{}{}", download, start);
        if (groups.size() == 1 || group.size() == 1) continue;
        author->names.clear();
        author->basis = AuthorBasis::kGroup;
        Absorb(*author, all);
      }
    }
  }
}

// A word that every name has is "Group" or "Participant" in some language.
bool AllShareAWord(const std::vector<Member>& members) {
  if (members.size() < 2) return false;
  std::vector<std::string> shared = NameWords(members.front().name);
  for (const Member& member : members) {
    const std::vector<std::string> words = NameWords(member.name);
    std::erase_if(shared, [&](const auto& word) { return std::ranges::count(words, word) == 0; });
  }
  return !shared.empty();
}

}  // namespace

void ReadMoodle(const Download& download) {
  std::vector<Member> members = MembersOf(download);
  const bool roles = AllShareAWord(members);
  std::map<std::string_view, size_t> bearers;
  for (const Member& member : members) ++bearers[member.name];
  for (const Entry& entry : download) {
    Author& author = entry.found->author;
    author.name = entry.name;
    author.number = entry.id;
    // Students and groups are numbered apart, so the name is part of the id. Those who are in no
    // group have one entry without a number.
    author.ids = {
        fmt::format("moodle:{}:{}", entry.name, entry.id.empty() ? entry.download : entry.id)};
    if (entry.id.empty() || IsLabel(entry.name)) continue;
    const bool blind = bearers.size() == 1 && members.size() > 2;
    if (IsFullName(entry.name) && !roles) {
      author.names = {FoldName(entry.name)};
    } else if (blind || (bearers.size() == 1 && !IsFullName(entry.name))) {
      author.name += fmt::format(" {}", entry.id);
    }
  }
  if (bearers.size() > 1) JoinOldGroups(members, download.front().download);
}

}  // namespace nearkin
