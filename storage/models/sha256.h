#pragma once

#include <nettle/sha2.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace nearkin {

// The 32 bytes of the digest of the parts end to end.
inline std::string Sha256OfParts(std::initializer_list<std::string_view> parts) {
  sha256_ctx context;
  sha256_init(&context);
  for (const std::string_view part : parts)
    sha256_update(&context, part.size(), reinterpret_cast<const uint8_t*>(part.data()));
  std::string digest(SHA256_DIGEST_SIZE, '\0');
  sha256_digest(&context, digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return digest;
}

}  // namespace nearkin
