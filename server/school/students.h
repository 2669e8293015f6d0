// A course's students, and whose each essay is. Call each of these within a transaction.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/data/database.h"

namespace nearkin::server {

struct StoredResult;

// Gives each essay that no teacher has corrected to the student whom the engine took for its
// author, or to a new one. Where two students could be meant, it is a new one.
absl::Status GiveToStudents(Database& database, const StoredResult& stored);

// The student of that name and number, who is added unless the course has exactly one.
absl::StatusOr<int64_t> NameStudent(Database& database, int64_t course, std::string_view name,
                                    std::string_view number);
// Gives all of one entry's essays to another, and drops it.
absl::Status JoinStudents(Database& database, int64_t dropped, int64_t kept);
absl::Status DropStudentsWithoutFiles(Database& database, int64_t course);

// What the engine is told of a file that a teacher gave to this student. `known` is their row's.
std::string CorrectedAuthor(int64_t student, std::string name, std::string_view known);

}  // namespace nearkin::server
