// The route that needs no table: one pass over every stored text answers many queries exactly.
#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>

#include "core/base/workers.h"
#include "core/overlap_table.h"
#include "query/search/answer.h"
#include "storage/index/snapshot.h"

namespace nearkin {

// Gives `take` each match of each query, one at a time and in order of number. Its fields are as
// stored.
absl::Status Scan(const Snapshot& index, const SearchPlan& plan, const OverlapTable& queries,
                  Workers& workers, absl::FunctionRef<void(uint32_t query, const Match&)> take);

}  // namespace nearkin
