// The names and ids of students who are being erased, wherever they stand beside those of others.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"
#include "query/essays/authors/author.h"

namespace nearkin {

// "Ann Lee & Bo Wu" is two.
std::vector<std::string> PeopleIn(std::string_view name);
// FoldId(), spelled as a NameToken is, so that it can be found in a text.
std::string CodeOf(std::string_view cell);
// The same for one of Author::ids. Empty unless a system or a roster numbers them so.
std::string CodeInId(std::string_view id);

// A name is known in any order, case and spelling that a course system gives it: "Lee, Ann",
// "ann_lee", "leeann". One that somebody who stays bears too is left alone, as is the "Ann Lee" of
// their "Mary Ann Lee".
class ErasedNames {
 public:
  static constexpr std::string_view kGap = "[erased]";

  ErasedNames() = default;
  ErasedNames(std::span<const Author> erased, std::span<const Author> staying);

  void AddFileName(std::string name) { file_names_.push_back(std::move(name)); }

  // By an id, or else by a name that nothing shows to be a namesake's.
  bool IsOneOfThem(const Author& author) const;
  // Whether all of `text` is one of the names.
  bool IsName(std::string_view text) const;
  // Whether it has a given and a family name, or a student number, of theirs and of nobody else's.
  bool OnlyTheyAreNamedIn(std::string_view path) const;

  // With kGap for each name, id and file name.
  std::string Redact(std::string text) const;
  // For what a teacher wrote, where a given or a family name may stand alone.
  std::string RedactProse(std::string text) const;
  // Another author, without what a group, a joint essay or a namesake gave them of the erased.
  Author Without(Author author) const;
  // Whether each row of a roster is theirs. Where their name has several rows, an id settles it.
  // With `by_id_too`, a name alone is not enough.
  std::vector<bool> FindRows(std::span<const std::vector<std::string>> rows, bool by_id_too) const;

 private:
  enum class Kind : uint8_t {
    kPart,    // One word of a name.
    kId,      // It may be no more than a place in one list.
    kNumber,  // A student number.
    kShortName,
    kFullName,
  };
  struct Spelling {
    Kind kind;
    bool stays;
  };
  struct Found {
    Span span;
    Spelling spelling;
  };

  void Learn(const Author& author, bool stays);
  void LearnName(std::string_view name, bool stays);
  void Keep(std::string key, Spelling spelling);
  // In order, and the longest at each place.
  std::vector<Found> Find(std::string_view text) const;
  std::string Redact(std::string text, Kind least) const;

  std::map<std::string, Spelling> spellings_;  // By NameToken keys end to end.
  std::set<std::string> ids_;
  std::set<std::string> codes_;        // What a roster's cell has of the ids, however short.
  std::set<std::string> every_name_;   // The keys of their names, a namesake's too.
  std::vector<std::string> unspaced_;  // Names in a script whose words have no spaces between.
  std::vector<std::string> file_names_;
};

}  // namespace nearkin
