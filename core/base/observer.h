// How a long job tells its caller what is happening. The default ignores everything.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

// Implementations must be safe to call from several threads.
class Observer {
 public:
  enum class Unit { kBytes, kItems };

  virtual ~Observer() = default;

  // A new stage begins. `total` is 0 when it is not known.
  virtual void Begin(std::string_view /*stage*/, uint64_t /*total*/, Unit /*unit*/) {}
  virtual void Advance(uint64_t /*amount*/) {}
  // OCR has read so many of the pictures that it has met so far, in whatever stage.
  virtual void Recognized(uint64_t /*done*/, uint64_t /*met*/) {}
  // Something worth knowing that is no problem.
  virtual void Note(std::string_view /*message*/) {}
  // Some input could not be used, in whole or in part, and the job goes on without it.
  virtual void Problem(const absl::Status& /*problem*/) {}
};

}  // namespace nearkin
