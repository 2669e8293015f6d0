// Courses, assignments and students as the application's JSON. Each writes one value. Call them
// within a transaction, so that the parts agree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/json_writer.h"
#include "server/data/accounts.h"

namespace nearkin::server {

absl::Status WriteCourses(Database& database, const User& teacher, JsonWriter& json);
absl::Status WriteCourse(Database& database, int64_t course, JsonWriter& json);
// `progress` is the checker's.
absl::Status WriteAssignment(Database& database, int64_t assignment,
                             const std::optional<std::string>& progress, bool with_files,
                             JsonWriter& json);
absl::Status WriteStudent(Database& database, int64_t student, JsonWriter& json);
// Who uploaded, checked and decided what, the newest first.
absl::Status WriteHistory(Database& database, int64_t assignment, const User& reader,
                          JsonWriter& json);

// The pairs of a course's students who share counted wording in two assignments or more. With a
// student, only those that they are in.
absl::Status WriteRecurringPairs(Database& database, int64_t course, int64_t student,
                                 JsonWriter& json);

}  // namespace nearkin::server
