#include "server/school/ownership.h"

namespace nearkin::server {

absl::StatusOr<Owned> FindOwn(Database& database, const User& user, Thing thing,
                              std::string_view id) {
  // In the order of Thing.
  constexpr std::pair<std::string_view, std::string_view> kQueries[] = {
      {"course", "SELECT id, id AS course, 0 FROM courses"},
      {"assignment", "SELECT id, course, id FROM assignments"},
      {"file", "SELECT f.id, course, a.id FROM files f JOIN assignments a ON a.id = assignment"},
      {"result",
       "SELECT r.id, course, a.id FROM results r JOIN assignments a ON a.id = assignment"},
      {"student", "SELECT id, course, 0 FROM students"}};
  const auto& [noun, query] = kQueries[static_cast<int>(thing)];
  NK_ASSIGN_OR_RETURN(
      const Row row,
      database.QueryOne(
          fmt::format("SELECT * FROM ({}) WHERE id = ? AND course IN "
                      "(SELECT course FROM teachers WHERE user = ?)",
                      query),
          {id, user.id},
          Missing("there is no such {} in your courses. It may have been erased.", noun)));
  return Owned{row.Integer(0), row.Integer(1), row.Integer(2)};
}

}  // namespace nearkin::server
