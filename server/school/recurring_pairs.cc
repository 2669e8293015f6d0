// Finds the students who share wording with each other again and again.
#include <algorithm>
#include <map>

#include "server/school/listings.h"

namespace nearkin::server {
namespace {

constexpr size_t kFewestAssignments = 2;
constexpr size_t kMostPairs = 100;

struct Pair {
  std::vector<Row> matches;  // The longest of each assignment.
  int64_t words = 0;
};

}  // namespace

absl::Status WriteRecurringPairs(Database& database, int64_t course, int64_t student,
                                 JsonWriter& json) {
  // A match with an archived essay belongs to the later of the two assignments. Otherwise one
  // copied passage would count twice, once the earlier was checked again.
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows, database.Query(R"sql(
      SELECT min(f.student, o.student) AS _first, max(f.student, o.student) AS _second,
        max(l.counted_words) AS words, result, place AS essay, other_place AS source,
        json_object('id', a.id, 'name', a.name) AS "assignment:json"
      FROM assignments a JOIN files f ON f.assignment = a.id JOIN findings n ON n.file = f.id
      JOIN links l ON l.file = f.id JOIN files o ON o.id = other JOIN students s ON s.id = o.student
      WHERE a.course = ?1 AND s.course = ?1 AND f.student != o.student AND o.assignment <= a.id
        AND ?2 IN (0, f.student, o.student)
      GROUP BY _first, _second, a.id ORDER BY a.id)sql",
                                                                  {course, student}));
  std::map<std::pair<int64_t, int64_t>, Pair> by_students;
  for (const Row& row : rows) {
    Pair& pair = by_students[{row.Integer(0), row.Integer(1)}];
    pair.matches.push_back(row);
    pair.words += row.Integer(2);
  }
  std::vector<Pair> pairs;
  for (auto& [students, pair] : by_students) {
    if (pair.matches.size() >= kFewestAssignments) pairs.push_back(std::move(pair));
  }
  std::ranges::stable_sort(pairs, std::greater(), [](const Pair& pair) {
    return std::pair(pair.matches.size(), pair.words);
  });
  pairs.resize(std::min(pairs.size(), kMostPairs));

  json.BeginArray();
  for (const Pair& pair : pairs) {
    NK_RETURN_IF_ERROR(
        database.WriteRows("SELECT id, name FROM students WHERE id IN (?, ?) ORDER BY name",
                           {pair.matches[0].Integer(0), pair.matches[0].Integer(1)},
                           json.BeginObject().Key("students")));
    json.Key("matches").BeginArray();
    for (const Row& match : pair.matches) {
      match.WriteFields(json.BeginObject());
      json.EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
  return absl::OkStatus();
}

}  // namespace nearkin::server
