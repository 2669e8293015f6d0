// A roster as the school keeps it: UTF-8 CSV with a byte order mark, and every cell in quotes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearkin::server {

using RosterRows = std::vector<std::vector<std::string>>;

std::string JoinRoster(const RosterRows& rows);
// Only for what JoinRoster() wrote.
RosterRows SplitRoster(std::string_view csv);

}  // namespace nearkin::server
