// Tells who wrote each submitted file: from the layout of a Moodle, Canvas, Blackboard,
// Brightspace or Teams download, from a folder per student, or from a roster. Plain folders say
// nothing. Where a sign is doubtful, the files are taken for different authors'.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "indexer/input/streams/input.h"
#include "query/essays/authors/author.h"

namespace nearkin {

struct AuthorOptions {
  std::string roster;                // The path of a table, or empty.
  std::optional<Input> roster_file;  // In place of `roster`, such as an upload.
  bool roster_is_borrowed = false;   // It is another assignment's, so its files and groups are too.
  // Each folder or archive directly inside one of `inputs` is one student's.
  bool folder_per_student = false;
  std::vector<std::string> inputs;  // INPUT... as given, with which the files' paths begin.
  // By a file's path. Each overrules all else, and an unknown author is a correction too.
  std::map<std::string, Author, std::less<>> corrections;
  // Ends a note on the files that the roster leaves open.
  std::string how_to_correct = R"(give them in a "file" column)";
};

std::optional<Input> RosterInput(const AuthorOptions& options);

struct NamedFile {
  std::string_view path;  // Document::id.
  std::string_view text;  // Empty if unread.
};

struct Attribution {
  enum class Role {
    kEssay,
    kPaperwork,  // The system's own file, such as a receipt: leave it out of the result.
    kNoEssay,    // Handed in, but it holds no essay: list it as unread, with `reason`.
  };

  Author author;
  // The place of the first file by the same author or group, which is the file's own place if the
  // author is unknown. Files of one party are not held against each other.
  uint32_t party = 0;
  Role role = Role::kEssay;
  std::string reason;
  // If set, check this in place of the file's text, which has the system's wording around it.
  std::optional<std::string> essay;

  std::string_view download;  // The folder whose layout gave the author, in NamedFile::path.
  bool loose_fit = false;     // The name fits a system's pattern, but maybe by chance.
};

struct Authorship {
  std::vector<Attribution> files;  // One for each file given, in order.
  std::vector<std::string> notes;  // For the teacher, such as files that the roster does not name.
};

// Give it all the files at once, the unread too: a name is read in the light of those around it.
// It fails only over a roster that cannot be used.
absl::StatusOr<Authorship> FindAuthors(std::span<const NamedFile> files,
                                       const AuthorOptions& options = {});

}  // namespace nearkin
