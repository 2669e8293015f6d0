// The commands that nearkin hands to this program.
#pragma once

#include "cli/console.h"
#include "service/jobs/stored.h"
#include "service/serving.h"

namespace nearkin::server {

// Root gives up being root for whoever owns `path`, if that is another. What root wrote there would
// be closed to the server.
absl::Status BecomeOwnerOf(const std::string& path);

// Returns after SIGTERM or SIGINT, once the requests under way have ended.
absl::Status RunCommand(const ServeRequest& request, Console& console, bool json);

absl::Status RunCommand(const UserRequest& request, Console& console, bool json);
absl::Status RunCommand(const TokenRequest& request, Console& console, bool json);
// Of a server's whole folder.
absl::Status RunCommand(const BackupRequest& request, Console& console, bool json);

}  // namespace nearkin::server
