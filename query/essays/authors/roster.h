// A teacher's list of students, with their files or groups.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "query/essays/authors/authors.h"

namespace nearkin {

// One student, from all the rows about them.
struct RosterEntry {
  std::string name;
  std::vector<std::string> ids;    // Folded: numbers, user names, e-mail addresses.
  std::vector<std::string> files;  // Or folders.
  std::string group;               // Folded; empty if they work alone.
  std::string number;              // The first of the ids, as it is spelled.
};

// Finds the columns by their headings. If none is headed as names are, it takes the column or the
// two neighbours whose cells most of `files` bear. What it assumed or ignored goes into `notes`.
absl::StatusOr<std::vector<RosterEntry>> ReadRoster(const Input& input,
                                                    std::span<const NamedFile> files,
                                                    std::vector<std::string>& notes);

// Gives each file to the students whom the roster names for it, or else to the one whose name or id
// it bears, and joins the groups. A file that could be either of two students' stays as it was.
void ApplyRoster(std::span<const RosterEntry> roster, std::span<const NamedFile> files,
                 const AuthorOptions& options, Authorship& found);

}  // namespace nearkin
