// Takes what a plan names out of the database.
#pragma once

#include "server/school/archive.h"
#include "server/school/erasure_plan.h"

namespace nearkin::server {

// Call it in the transaction that made the plan. What is left to do outside the database is noted
// in it, for the Caretaker.
absl::Status CarryOut(const ErasurePlan& plan, Database& database, Archive& archive);

}  // namespace nearkin::server
