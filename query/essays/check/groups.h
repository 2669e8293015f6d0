// Finds the submissions that are linked, directly or through each other.
#pragma once

#include <span>
#include <vector>

#include "query/essays/check/result.h"

namespace nearkin {

// Strongest first. A link takes about two sentences of rare wording, or half of a short answer.
std::vector<LinkedGroup> FindGroups(std::span<const Submission> submissions);

// By submission: the number of its group, from 1, or 0 for none.
std::vector<uint32_t> GroupNumbers(const CheckResult& result);

}  // namespace nearkin
