#pragma once

#include <string_view>

namespace nearkin::server {

// A file of server/app, embedded by the build. Empty if there is none.
std::string_view AppFile(std::string_view name);

}  // namespace nearkin::server
