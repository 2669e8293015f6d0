// What a query gives.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/search/route.h"

namespace nearkin {

struct Match {
  DocumentNumber number;
  std::string label;
  std::string id;
  double similarity;   // Exact.
  std::string fields;  // The record's others, as a JSON object; or nothing.
};

struct Answer {
  std::string id;              // The query's.
  std::vector<Match> matches;  // Best first; equals in the order that they were added.
  std::string error;           // Why the query could not be read, if it could not.

  Route route = Route::kScan;
  uint64_t lookups = 0;
  uint64_t candidates = 0;
  uint64_t fetched = 0;   // Candidates whose text was compared.
  uint64_t survived = 0;  // Matches, before only the top ones were kept.
  bool more = false;      // Counting stopped there, and there may be many more.
};

}  // namespace nearkin
