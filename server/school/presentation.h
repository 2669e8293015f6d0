// A stored result as one teacher may see it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/data/accounts.h"
#include "server/school/results.h"

namespace nearkin::server {

// What the school knows of one of a result's texts.
struct TextFacts {
  std::string stored_id;  // As decisions name it, with the next.
  std::string stored_label;
  int64_t file = 0;  // This and the next are 0 unless the reader may open them.
  int64_t student = 0;
  std::string student_name;
  std::string student_number;
  std::string added;
  std::optional<std::vector<std::string>> ask;  // For an essay of another course: its teachers.
};

struct EssayMark {
  std::string state;  // Empty if it has none.
  std::string note;
  std::string reviewer;
  std::string date;
};

struct Presentation {
  // With its decisions applied. An archived essay's label names its course and assignment. Of one
  // in a course that the reader does not teach, only the shared wording is left.
  StoredResult result;
  std::vector<TextFacts> texts;
  std::vector<EssayMark> marks;  // For each submission.
};

// Call it within a transaction.
absl::StatusOr<Presentation> Present(Database& database, StoredResult reviewed, const User& reader);

// A row for each student, with their highest score, and one for each essay that is nobody's.
std::string RenderGradebook(const Presentation& presentation);
// For `check --review`.
std::string RenderDecisions(const Presentation& presentation, std::vector<Decision> decisions);

}  // namespace nearkin::server
