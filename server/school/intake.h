// Adds an upload's files to an assignment, beside or in place of those that it has.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/data/accounts.h"
#include "server/tasks/school_tasks.h"

namespace nearkin::server {

struct IntakeOptions {
  enum class SameName { kReplace, kKeep };

  // For a file whose name is taken and says nothing of its author. Two students may both hand in an
  // "essay.docx", so without this only a file with the same bytes too is passed over.
  std::optional<SameName> same_name;
  uint64_t replaces = 0;  // The file that the one essay stands in for.
};

struct IntakeCounts {
  int64_t added = 0;
  int64_t replaced = 0;
  int64_t unchanged = 0;
};

// Call it within a transaction. `files` are from Task::kUnpack.
absl::StatusOr<IntakeCounts> TakeIn(Database& database, int64_t assignment, const User& user,
                                    std::span<SchoolFile> files, const IntakeOptions& options);

}  // namespace nearkin::server
