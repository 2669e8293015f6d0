#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "query/essays/authors/person_name.h"
#include "query/essays/authors/roster.h"

namespace nearkin {
namespace {

constexpr size_t kLongestName = 6;  // In words.
// A shorter number in a file's name is more likely a draft's or a task's than a student's.
constexpr size_t kShortestId = 4;
constexpr size_t kNamedInNote = 5;

using Students = std::set<size_t>;  // Places in the roster.
using Lookup = std::map<std::string, Students>;
using Words = std::vector<std::string>;

std::string Joined(std::span<const std::string> words, std::string_view between = "") {
  return fmt::format("{}", fmt::join(words, between));
}

std::string_view WithoutExtension(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  return dot != path.npos && path[dot] == '.' ? path.substr(0, dot) : path;
}

// For each file, the students whose file column names it or a folder around it. A cell that fits
// two places, as "essay.docx" may, names neither.
std::vector<Students> Claims(std::span<const RosterEntry> roster,
                             std::span<const NamedFile> files) {
  std::map<std::string, std::map<std::string_view, std::vector<size_t>>> places;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string_view path = files[i].path;
    std::vector<size_t> begins = {0};
    for (size_t end = 0; end <= path.size(); ++end) {
      if (end < path.size() && path[end] != '/') continue;
      const std::string_view place = path.substr(0, end);
      for (const size_t begin : begins) {
        for (const std::string_view end_of_path :
             {place.substr(begin), WithoutExtension(place.substr(begin))})
          places[Joined(NameWords(end_of_path), " ")][place].push_back(i);
      }
      begins.push_back(end + 1);
    }
  }
  std::vector<Students> claims(files.size());
  for (size_t student = 0; student < roster.size(); ++student) {
    for (const std::string& cell : roster[student].files) {
      const auto fitting = places.find(Joined(NameWords(cell), " "));
      if (fitting == places.end() || fitting->second.size() > 1) continue;
      for (const size_t i : fitting->second.begin()->second) claims[i].insert(student);
    }
  }
  return claims;
}

// Those whom a run of `words` spells. "Ann Lee" does not count inside "Mary Ann Lee".
Students Spelled(const Words& words, const Lookup& lookup, size_t shortest) {
  Students students;
  size_t reached = 0;
  for (size_t begin = 0; begin < words.size(); ++begin) {
    for (size_t end = std::min(words.size(), begin + kLongestName); end > std::max(begin, reached);
         --end) {
      const std::string run = Joined(std::span(words).subspan(begin, end - begin));
      const auto hit = lookup.find(run.substr(std::min(run.find_first_not_of('0'), run.size())));
      const bool whole = end - begin == words.size();
      if (hit == lookup.end() || (!whole && (run.size() < shortest || IsYear(run)))) continue;
      students.insert(hit->second.begin(), hit->second.end());
      reached = end;
    }
  }
  return students;
}

class Finder {
 public:
  explicit Finder(std::span<const RosterEntry> roster) {
    for (size_t student = 0; student < roster.size(); ++student) {
      for (const std::string& id : roster[student].ids) {
        by_id_[id].insert(student);
        const size_t number = id.find_first_of("0123456789");
        if (number != id.npos && number >= kShortestId)
          by_participant_[id.substr(number)].insert(student);
      }
      const std::string name = FoldName(roster[student].name);
      const Words words = NameWords(name);
      if (words.size() > 2) {
        by_short_name_[words.front() + words.back()].insert(student);
        by_short_name_[words.back() + words.front()].insert(student);
      }
      for (const std::string& turn : RunTogether(name)) by_name_[turn].insert(student);
    }
  }

  // Who may have written a file. What a system says of it counts, or else its path.
  Students Find(const Author& author, std::string_view path) const {
    const Words words = NameWords(author.ids.empty() ? WithoutExtension(path) : author.name);
    Students named = Spelled(words, by_name_, 0);
    if (named.empty()) named = Spelled(words, by_short_name_, 0);
    Students numbered = Spelled(words, by_id_, kShortestId);
    for (const std::string& id : author.ids) {
      const std::string code = NameLetters(NumberIn(id));
      if (!named.empty() || code.size() >= kShortestId) numbered.merge(Spelled({code}, by_id_, 0));
      if (id.starts_with("moodle:")) numbered.merge(Spelled({code}, by_participant_, 0));
    }
    if (named.empty()) return numbered;
    std::erase_if(numbered, [&](size_t student) { return !named.contains(student); });
    return numbered.empty() ? named : numbered;
  }

 private:
  Lookup by_name_;
  Lookup by_short_name_;  // Without middle names.
  Lookup by_id_;
  // Moodle's grading worksheet has "Participant 4711", in the course's language.
  Lookup by_participant_;
};

// The folders that the teacher named say nothing of any one student.
std::string_view Below(std::string_view path, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    if (path == input) return path.substr(path.rfind('/') + 1);
    if (path.starts_with(input) && (input.ends_with('/') || path[input.size()] == '/'))
      return path.substr(input.size());
  }
  return path;
}

// A number may be no more than a place in this year's list, so the name is part of each id.
std::vector<Author> AuthorsOf(std::span<const RosterEntry> roster) {
  std::vector<Author> authors;
  for (const RosterEntry& entry : roster) {
    Author& author = authors.emplace_back(Author{.name = entry.name});
    const std::string name = FoldName(entry.name);
    for (const std::string& id : entry.ids)
      author.ids.push_back(fmt::format("roster:{}:{}", name, id));
    author.lasting_ids = author.ids;
    if (!name.empty() && !IsLabel(name)) author.names = {name};
    if (!entry.ids.empty()) continue;
    author.ids = {
        fmt::format("roster:{}:#{}", name.empty() ? entry.files.front() : name, authors.size())};
  }
  std::map<std::string_view, std::vector<std::string>> bearers;
  for (const Author& author : authors) {
    if (!author.names.empty()) bearers[author.names.front()].push_back(author.ids.front());
  }
  for (Author& author : authors) {
    if (author.names.empty()) continue;
    std::ranges::remove_copy(bearers[author.names.front()], std::back_inserter(author.namesakes),
                             author.ids.front());
  }
  return authors;
}

// The teacher has the last word: files that were taken for one author's, and that the file column
// gives to different students, lose what was made of their names.
void HeedCorrections(std::span<const Students> claims, std::span<Attribution> found) {
  std::map<std::string, std::set<Students>> claimants;
  for (size_t i = 0; i < found.size(); ++i) {
    if (claims[i].empty()) continue;
    for (const std::string& id : found[i].author.ids) claimants[id].insert(claims[i]);
  }
  for (Attribution& file : found) {
    const auto disputed = [&](const std::string& id) { return claimants[id].size() > 1; };
    if (std::ranges::any_of(file.author.ids, disputed)) file.author = {};
  }
}

void Note(Authorship& found, std::string_view what, std::span<const std::string_view> names) {
  if (names.empty()) return;
  const auto first = names.first(std::min(names.size(), kNamedInNote));
  found.notes.push_back(fmt::format("{} ({}): {}{}", what, names.size(), fmt::join(first, "; "),
                                    first.size() < names.size() ? "; ..." : ""));
}

}  // namespace

void ApplyRoster(std::span<const RosterEntry> roster, std::span<const NamedFile> files,
                 const AuthorOptions& options, Authorship& found) {
  const Finder finder(roster);
  std::vector<Students> writers = Claims(roster, files);
  HeedCorrections(writers, found.files);
  std::vector<std::vector<size_t>> guessed(roster.size());
  Students with_files;
  std::vector<std::string_view> nobodys;
  std::vector<std::string_view> doubtful;
  for (size_t i = 0; i < files.size(); ++i) {
    if (!writers[i].empty() || found.files[i].role == Attribution::Role::kPaperwork) continue;
    const Students students =
        finder.Find(found.files[i].author, Below(files[i].path, options.inputs));
    with_files.insert(students.begin(), students.end());
    if (students.size() == 1) guessed[*students.begin()].push_back(i);
    if (students.size() != 1) (students.empty() ? nobodys : doubtful).push_back(files[i].path);
  }
  for (size_t student = 0; student < roster.size(); ++student) {
    // Two people whom the system tells apart are not one line of the roster.
    const Author* known = nullptr;
    const bool namesakes = std::ranges::any_of(guessed[student], [&](size_t i) {
      const Author& author = found.files[i].author;
      if (author.ids.empty()) return false;
      if (known == nullptr) known = &author;
      return !IsOwnWork(*known, author);
    });
    for (const size_t i : guessed[student]) {
      if (namesakes) doubtful.push_back(files[i].path);
      if (!namesakes) writers[i] = {student};
    }
  }

  std::vector<Author> authors = AuthorsOf(roster);
  for (size_t i = 0; i < files.size(); ++i) {
    for (const size_t student : writers[i]) Absorb(authors[student], found.files[i].author);
    with_files.insert(writers[i].begin(), writers[i].end());
  }
  std::map<std::string_view, Author> groups;
  std::vector<std::string_view> without_files;
  for (size_t student = 0; student < roster.size(); ++student) {
    if (!roster[student].group.empty()) Absorb(groups[roster[student].group], authors[student]);
    if (!with_files.contains(student)) without_files.push_back(roster[student].name);
  }
  for (size_t i = 0; i < files.size(); ++i) {
    Author& author = found.files[i].author;
    Words names;
    for (const size_t student : writers[i]) {
      const RosterEntry& entry = roster[student];
      Absorb(author, entry.group.empty() ? authors[student] : groups[entry.group]);
      const bool joint = !entry.group.empty() || writers[i].size() > 1;
      author.basis = std::max(author.basis, joint ? AuthorBasis::kGroup : AuthorBasis::kRoster);
      if (!entry.number.empty()) author.number = writers[i].size() == 1 ? entry.number : "";
      if (!entry.name.empty()) names.push_back(entry.name);
    }
    if (!names.empty()) author.name = Joined(names, " & ");
  }

  Note(found, "Files that fit nobody on the roster; " + options.how_to_correct, nobodys);
  Note(found, "Files that fit several students; " + options.how_to_correct, doubtful);
  Note(found, "Students on the roster with no file", without_files);
  if (!groups.empty()) {
    found.notes.push_back(fmt::format(
        "Groups on the roster: {}. Members of one group are not compared with each other.",
        groups.size()));
  }
}

}  // namespace nearkin
