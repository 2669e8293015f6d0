// The submissions that were not compared with each other because one author wrote them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "query/essays/authors/author.h"

namespace nearkin {

struct SameAuthor {
  std::vector<uint32_t> members;  // Places among the submissions, ascending; at least two.
  AuthorBasis basis{};            // The least sure of the reasons that joined them.
};

constexpr std::string_view Name(AuthorBasis basis) {
  constexpr std::string_view kNames[] = {"course-system", "folder", "roster",
                                         "group",         "name",   "teacher"};
  return kNames[static_cast<int>(basis)];
}

// Follows "Not compared with each other, because".
constexpr std::string_view Explain(AuthorBasis basis) {
  constexpr std::string_view kReasons[] = {"the course system names them as one author's",
                                           "they lie in one student's folder",
                                           "the roster gives them to one student",
                                           "they are one group's work",
                                           "they bear one name in two downloads of the same class",
                                           "a teacher said that they are one student's"};
  return kReasons[static_cast<int>(basis)];
}

}  // namespace nearkin
