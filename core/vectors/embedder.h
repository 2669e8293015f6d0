// Gives vectors to texts that bring none of their own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

// Thread-safe.
class Embedder {
 public:
  virtual ~Embedder() = default;

  virtual uint32_t dimensions() const = 0;
  // For people.
  virtual std::string name() const = 0;
  // Vectors can be compared only if their embedders have the same one.
  virtual std::string fingerprint() const = 0;

  // Fills `vectors` with one for each text, end to end: finite, not all zero, and the same whatever
  // the other texts are.
  virtual absl::Status Embed(std::span<const std::string_view> texts,
                             std::span<float> vectors) const = 0;
};

}  // namespace nearkin
