// Keeps what texts mean between runs, so that only new ones are encoded. A file for each text:
//
//   name     32 hexadecimal digits of the SHA-256 of "name", a zero byte and the text
//   content  12 bytes of nonce, 16 of digest, and a TextMeaning under ChaCha20-Poly1305
//
// Vectors give away much of a text, so the key is a hash of the text and the model. An entry can be
// neither found nor read without the text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/embed/encoder.h"

namespace nearkin {

// Several threads and processes may share a folder.
class MeaningCache {
 public:
  // About 17,000 essays of 500 words.
  static constexpr uint64_t kDefaultBytes = 256 << 20;

  // In XDG_CACHE_HOME, or else ~/.cache.
  static MeaningCache OfUser();
  // Keeps nothing.
  MeaningCache() = default;
  // Past `most_bytes`, the entries longest unused go.
  explicit MeaningCache(std::string folder, uint64_t most_bytes = kDefaultBytes)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  // As Encoder::Read(), in a stage of its own. A cache that cannot be used costs only time.
  absl::StatusOr<std::vector<TextMeaning>> Read(const Encoder& encoder,
                                                std::span<const std::string_view> texts,
                                                Workers& workers, Observer& observer) const;
  absl::Status Erase(std::string_view text) const;

 private:
  std::string PathOf(std::string_view text) const;
  std::optional<TextMeaning> Find(const Encoder& encoder, std::string_view text) const;
  absl::Status Keep(const Encoder& encoder, std::string_view text,
                    const TextMeaning& meaning) const;
  void Prune() const;

  std::string folder_;
  uint64_t most_bytes_ = 0;
};

}  // namespace nearkin
