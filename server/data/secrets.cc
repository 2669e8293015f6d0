#include "server/data/secrets.h"

#include <sodium.h>

#include <array>
#include <span>
#include <vector>

namespace nearkin::server {
namespace {

std::string Hex(std::span<const unsigned char> bytes) {
  std::string hex(2 * bytes.size(), '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, bytes.data(), bytes.size());
  return hex;
}

}  // namespace

absl::Status PrepareSecrets() {
  return sodium_init() >= 0 ? absl::OkStatus() : absl::InternalError("libsodium does not start.");
}

std::string RandomHex(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  randombytes_buf(random.data(), random.size());
  return Hex(random);
}

std::string HashToken(std::string_view token) {
  std::array<unsigned char, crypto_generichash_BYTES> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(token.data()),
                     token.size(), nullptr, 0);
  return Hex(hash);
}

absl::StatusOr<std::string> HashPassword(std::string_view password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str(hash.data(), password.data(), password.size(),
                        crypto_pwhash_OPSLIMIT_INTERACTIVE,
                        crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0) {
    return Busy("there is not enough memory to hash the password. Try again.");
  }
  return hash.data();
}

bool PasswordMatches(const std::optional<std::string>& hash, std::string_view password) {
  if (hash) return crypto_pwhash_str_verify(hash->c_str(), password.data(), password.size()) == 0;
  HashPassword(password).IgnoreError();
  return false;
}

}  // namespace nearkin::server
