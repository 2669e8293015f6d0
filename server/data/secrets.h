// Random tokens, and hashes of tokens and passwords, by libsodium.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin::server {

// Call once, before the others.
absl::Status PrepareSecrets();

// So many random bytes, in hex.
std::string RandomHex(size_t bytes);
// Quick, which is enough for a secret that is random.
std::string HashToken(std::string_view token);

// Each takes 64 MiB and about a tenth of a second.
absl::StatusOr<std::string> HashPassword(std::string_view password);
// Takes as long without a hash, so that the time does not tell which users there are.
bool PasswordMatches(const std::optional<std::string>& hash, std::string_view password);

}  // namespace nearkin::server
