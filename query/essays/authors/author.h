// Who wrote a text, in a form that outlives the check.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearkin {

// Why files are taken for one author's, from the surest reason to the least sure.
enum class AuthorBasis {
  kCourseSystem,  // The system that they were downloaded from says so.
  kFolder,        // They lie in one student's folder.
  kRoster,
  kGroup,    // Their authors handed in work as a group.
  kName,     // They bear one name, in downloads that list the same class.
  kTeacher,  // A teacher corrected what was found. It is last so that the result always says so.
};

// One student or one group. The default is an unknown author, who is the same as nobody.
// A group's member holds the ids, names and namesakes of every member.
struct Author {
  std::string name;  // As shown.
  // What a system calls them, such as "canvas::4711".
  std::vector<std::string> ids;
  // Folded names of people, for when no id lasts: Moodle numbers them anew for each assignment.
  std::vector<std::string> names;
  // The ids of other people who are known to bear one of `names`.
  std::vector<std::string> namesakes;

  // An index keeps none of the rest.
  std::vector<std::string> lasting_ids;  // Those of `ids` that nobody else can get, in any year.
  AuthorBasis basis = AuthorBasis::kCourseSystem;
  // If not empty, the submissions that have the same here may be one author's, but are compared.
  std::string doubt;
  std::string number;  // For a gradebook: their own id, as the roster or the system spells it.

  bool operator==(const Author&) const = default;
};

// An id is "system:name:number", and some systems' have no name.
inline std::string_view SystemOf(std::string_view id) { return id.substr(0, id.find(':')); }
inline std::string_view NumberIn(std::string_view id) { return id.substr(id.rfind(':') + 1); }

bool ShareAnId(const Author& a, const Author& b);

enum class Sameness {
  kDifferent,
  kDoubtful,  // They share a name, but something speaks against it, such as a known namesake.
  kLikely,    // They share a person's name, or an id that may since have passed to another.
  kCertain,   // They share a lasting id.
};

Sameness Relate(const Author& a, const Author& b);
inline bool IsOwnWork(const Author& a, const Author& b) {
  return Relate(a, b) >= Sameness::kLikely;
}

// Whether anything would show it if the two were one person: both have a person's name, or ids of
// one system that keeps them. A participant's number under blind marking is no such id.
bool CanBeToldApart(const Author& a, const Author& b);

// Gives `author` the ids, names and namesakes of `other` too.
void Absorb(Author& author, const Author& other);

// For an index to store. An unknown author is the empty string, and any plain string decodes as a
// person of that name.
std::string EncodeAuthor(const Author& author);
Author DecodeAuthor(std::string_view encoded);

}  // namespace nearkin
