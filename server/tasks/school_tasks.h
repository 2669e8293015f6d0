// What the server and the child tell each other in the school's two tasks.
//
// Task::kUnpack has an upload and an output folder. It gives a SchoolFile at a time: each essay of
// an archive or a table by itself, the roster as plain CSV, and the other files as they came.
// Task::kAssignment has an AssignmentOrder for its options, the archive for its index and the
// meaning cache for its output. It gives EncodeCheck() of the result.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"

namespace nearkin::server {

// What a file is to its assignment. Each is a field of the upload too.
namespace role {
inline constexpr std::string_view kEssays = "essays";
inline constexpr std::string_view kTemplate = "template";
inline constexpr std::string_view kReadings = "readings";
inline constexpr std::string_view kSources = "sources";
inline constexpr std::string_view kRoster = "roster";
}  // namespace role

// In the archive, a library's label is this and its id.
inline constexpr std::string_view kLibraryPrefix = "library:";

struct SchoolFile {
  void AppendTo(std::string& out) const;
  static SchoolFile Read(ByteReader& reader);

  std::string role;
  std::string name;
  std::string path;     // Where its bytes lie while the task's folders last.
  std::string problem;  // Why it could not be unpacked.
  std::string sha256;
  std::optional<std::string> author;  // EncodeAuthor() of whom a teacher gave it to.
};

struct AssignmentOrder {
  std::string Encode() const;
  static AssignmentOrder Decode(std::string_view bytes);

  std::string label;
  bool own_work = false;
  bool folder_per_student = false;
  bool meaning = false;
  bool roster_is_borrowed = false;
  std::vector<SchoolFile> files;
};

}  // namespace nearkin::server
