#include "query/essays/erasure/archived_work.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/base/union_find.h"
#include "query/essays/authors/authors.h"
#include "query/essays/authors/person_name.h"
#include "query/essays/erasure/erased_names.h"

namespace nearkin {
namespace {

constexpr size_t kMostListed = 5;

std::string NameIn(std::string_view id) {
  const size_t first = id.find(':'), last = id.rfind(':');
  return first < last && !id.starts_with("folder:")
             ? FoldName(id.substr(first + 1, last - first - 1))
             : "";
}

bool AreNamedAlike(std::string_view a, std::string_view b) {
  return IsOneName(FoldName(a), FoldName(b));
}

// A group's member holds the ids of all. Theirs are those with their name, and the one in the path.
Author OwnPart(const ArchivedEssay& essay) {
  Author own = essay.author;
  std::map<std::string_view, std::set<std::string>> names;  // By system.
  for (const std::string& id : essay.author.ids) names[SystemOf(id)].insert(NameIn(id));
  if (std::ranges::none_of(names, [](const auto& system) { return system.second.size() > 1; }))
    return own;
  const NamedFile file = {essay.id, ""};
  const absl::StatusOr<Authorship> by_path = FindAuthors({&file, 1});
  std::erase_if(own.ids, [&](const std::string& id) {
    const bool in_path = by_path.ok() && std::ranges::count(by_path->files[0].author.ids, id) > 0;
    return !in_path && !AreNamedAlike(NameIn(id), own.name);
  });
  std::erase_if(own.namesakes, [&](const std::string& id) {
    return !NameIn(id).empty() && !AreNamedAlike(NameIn(id), own.name);
  });
  own.names = {FoldName(own.name)};
  return own;
}

// The essays that share ids.
struct Person {
  Author author;
  std::vector<size_t> essays;
  bool by_id = false;  // The id that was asked for is theirs.
};

std::vector<Person> GatherPeople(std::span<const ArchivedEssay> essays,
                                 const std::vector<size_t>& places) {
  std::vector<Author> authors;
  UnionFind sets(places.size());
  std::map<std::string, size_t> first;
  for (size_t i = 0; i < places.size(); ++i) {
    const ArchivedEssay& essay = essays[places[i]];
    for (const std::string& id : authors.emplace_back(OwnPart(essay)).ids) {
      // A place in a roster, or a folder's name, holds for one class.
      sets.Join(first.emplace(CodeInId(id).empty() ? essay.label + "\t" + id : id, i).first->second,
                i);
    }
  }
  std::map<uint64_t, Person> by_root;
  for (size_t i = 0; i < places.size(); ++i) {
    Person& person = by_root.try_emplace(sets.Root(i), Person{authors[i]}).first->second;
    Absorb(person.author, authors[i]);
    person.essays.push_back(places[i]);
  }
  std::vector<Person> people;
  for (auto& [root, person] : by_root) people.push_back(std::move(person));
  return people;
}

bool MayDiffer(const Person& a, const Person& b) {
  if (!AreNamedAlike(a.author.name, b.author.name)) return true;
  if (a.by_id && b.by_id) return false;
  if (!IsFullName(a.author.name) && !IsFullName(b.author.name)) return true;
  // Moodle numbers its students anew for each assignment, so there a person's name must do.
  const bool named = !a.author.names.empty() && !b.author.names.empty();
  const auto numbered_alike = [&](const std::string& one, const std::string& other) {
    return SystemOf(one) == SystemOf(other) && (SystemOf(one) != "moodle" || !named) &&
           !CodeInId(one).empty() && !CodeInId(other).empty();
  };
  return !a.author.namesakes.empty() || !b.author.namesakes.empty() ||
         std::ranges::find_first_of(a.author.ids, b.author.ids, numbered_alike) !=
             a.author.ids.end();
}

std::string Describe(const Person& person, std::span<const ArchivedEssay> essays) {
  std::set<std::string> codes, labels;
  for (const std::string& id : person.author.ids) codes.insert(CodeInId(id));
  codes.erase("");
  for (const size_t place : person.essays) labels.insert(essays[place].label);
  return fmt::format("{} ({}; label {})", person.author.name,
                     codes.empty() ? "file " + essays[person.essays[0]].id
                                   : fmt::format("id {}", fmt::join(codes, ", ")),
                     fmt::join(labels, ", "));
}

std::string Listed(std::vector<std::string> items) {
  if (items.size() > kMostListed) {
    items[kMostListed] = fmt::format("and {} more", items.size() - kMostListed);
    items.resize(kMostListed + 1);
  }
  return fmt::format("{}", fmt::join(items, "; "));
}

absl::Status NobodyFits(std::span<const ArchivedEssay> essays, std::string_view student,
                        bool labelled) {
  const std::vector<std::string> words = NameWords(student);
  const auto has_them = [&](std::string_view text) {
    const std::string joined = NameLetters(text);
    return std::ranges::all_of(
        words, [&](const std::string& word) { return joined.find(word) != joined.npos; });
  };
  std::set<std::string> near;
  for (const auto& [label, id, author] : essays) {
    if (has_them(author.name.empty() ? id : author.name))
      near.insert(fmt::format("{} (label {})", author.name.empty() ? "the file " + id : author.name,
                              label));
  }
  return Missing(
      "no author{} has the name or id \"{}\". {}", labelled ? " under that label" : "", student,
      near.empty() ? "An index knows the authors that `nearkin check` found. Remove other files by "
                     "their ids."
                   : fmt::format("There is: {}. Give a whole name, or remove a file by its id.",
                                 Listed({near.begin(), near.end()})));
}

}  // namespace

absl::StatusOr<ArchivedWork> FindArchivedWork(std::span<const ArchivedEssay> essays,
                                              std::string_view student,
                                              const std::optional<std::string>& label) {
  if (NameWords(student).empty()) return BadRequest("`student` must be a name or an id.");
  std::vector<size_t> places;
  for (size_t i = 0; i < essays.size(); ++i) {
    const std::string& name = essays[i].author.name;
    if (!name.empty() && PeopleIn(name).size() == 1 &&
        label.value_or(essays[i].label) == essays[i].label)
      places.push_back(i);
  }
  std::vector<Person> people = GatherPeople(essays, places);
  const std::string code = CodeOf(student);
  for (Person& person : people) {
    person.by_id = !code.empty() &&
                   std::ranges::any_of(person.author.ids,
                                       [&](const std::string& id) { return CodeInId(id) == code; });
  }
  std::erase_if(people, [&](const Person& person) {
    const auto bears_it = [&](size_t place) {
      return AreNamedAlike(essays[place].author.name, student);
    };
    return !person.by_id && std::ranges::none_of(person.essays, bears_it);
  });
  if (people.empty()) return NobodyFits(essays, student, label.has_value());

  ArchivedWork work;
  std::vector<Author> erased, staying;
  std::vector<std::string> described;
  bool differ = false;
  for (const Person& person : people) {
    for (const Person& other : people) differ |= &other != &person && MayDiffer(person, other);
    described.push_back(Describe(person, essays));
    erased.push_back(person.author);
    work.theirs.insert(work.theirs.end(), person.essays.begin(), person.essays.end());
  }
  if (differ) {
    return BadRequest(
        "\"{}\" fits students who may not be the same: {}. Give `student` an id, or give a "
        "`label`.",
        student, Listed(described));
  }
  std::ranges::sort(work.theirs);
  const auto stays = [&](size_t place) { return !std::ranges::binary_search(work.theirs, place); };
  for (size_t i = 0; i < essays.size(); ++i) {
    if (stays(i) && !essays[i].author.name.empty()) staying.push_back(OwnPart(essays[i]));
  }
  const ErasedNames names(erased, staying), whoever_bears_them(erased, {});
  for (size_t i = 0; i < essays.size(); ++i) {
    if (!stays(i)) continue;
    const Author& author = essays[i].author;
    if (Author without = names.Without(author); without != author)
      work.cleared[i] = std::move(without);
    const auto is_name = [&](const std::string& person) {
      return whoever_bears_them.IsName(person);
    };
    if (author.name.empty() ? whoever_bears_them.OnlyTheyAreNamedIn(essays[i].id)
                            : std::ranges::any_of(PeopleIn(author.name), is_name))
      work.doubtful.push_back(i);
  }
  return work;
}

}  // namespace nearkin
