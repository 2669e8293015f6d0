// Works out all that an erasure takes, and changes nothing. Call these within a transaction.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "query/essays/erasure/erased_names.h"
#include "server/data/database.h"

namespace nearkin::server {

using Ids = std::set<int64_t>;
// For `id IN (SELECT value FROM json_each(?))`.
std::string AsJsonArray(const Ids& ids);
// The first column of each row.
absl::StatusOr<Ids> QueryIds(Database& database, const std::string& sql,
                             Database::Arguments arguments);

struct ErasureRequest {
  Ids students;
  Ids files;
  Ids assignments;
  Ids courses;
  // The students' rows go from the rosters of other courses too, where name and id both fit.
  bool whole_school = false;
  bool by_retention = false;  // The assignments' courses then keep count of them.
};

struct ErasurePlan {
  // As one course knows the erased, beside the students who stay in it.
  absl::StatusOr<ErasedNames> NamesIn(Database& database, int64_t course) const;

  Ids students;  // With those who are left without a file.
  Ids files;
  Ids results;
  Ids assignments;
  Ids courses;
  bool by_retention = false;
  std::vector<Author> people;              // The students who were asked for.
  Ids naming_courses;                      // Where their names may stand in anything.
  std::map<int64_t, std::string> rosters;  // By file, without their rows.
  Ids changed_results;                     // Those that stay, and lose a text.

  // For whoever confirms it.
  std::vector<std::string> file_names;
  uint64_t archived = 0;
  std::vector<std::string> naming_files;  // Those that stay, and are seen to have a name in them.
  bool namesake = false;                  // Another student of such a name stays in their course.
};

absl::StatusOr<ErasurePlan> PlanErasure(Database& database, const ErasureRequest& request);

// The assignments whose last upload is older than so many days.
absl::StatusOr<Ids> FindExpired(Database& database, int64_t days);

}  // namespace nearkin::server
