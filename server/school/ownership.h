// Finds what a request names among the courses that its user teaches. All else is kNotFound, for an
// administrator too.
#pragma once

#include <cstdint>
#include <string_view>

#include "server/data/accounts.h"

namespace nearkin::server {

enum class Thing { kCourse, kAssignment, kFile, kResult, kStudent };

struct Owned {
  int64_t id = 0;
  int64_t course = 0;
  int64_t assignment = 0;  // 0 for a course or a student.
};

// `id` is as it stands in a path.
absl::StatusOr<Owned> FindOwn(Database& database, const User& user, Thing thing,
                              std::string_view id);

}  // namespace nearkin::server
