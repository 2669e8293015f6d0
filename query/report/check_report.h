// A finished check, for people. Both forms hold students' work or names.
#pragma once

#include <string>

#include "query/check/result.h"

namespace nearkin {

// For the files that these are written to: readable by their owner alone.
inline constexpr unsigned kPrivateFileMode = 0600;

// One self-contained page. It holds every submission whole, but of an outside document only the
// matched passages and a little around them.
std::string RenderCheckReport(const CheckResult& result);

// A row for each submission: the unread first, then by evidence. No cell can run as a formula.
std::string RenderCheckCsv(const CheckResult& result);

}  // namespace nearkin
