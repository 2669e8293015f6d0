// What nearkin-picture and nearkin-heif share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "indexer/input/streams/limits.h"

namespace nearkin {

template <typename T, auto kRelease>
struct Release {
  void operator()(T* owned) const { kRelease(owned); }
};
template <typename T, auto kRelease>
using Owned = std::unique_ptr<T, Release<T, kRelease>>;

inline absl::Status Undecodable() { return BadInput("the image is damaged. Ask for it again."); }

inline absl::Status CheckSize(int64_t width, int64_t height) {
  if (width * height <= static_cast<int64_t>(kMaxPicturePixels)) return absl::OkStatus();
  return OverLimit("the image is over the limit of {} million pixels. Ask for a smaller one.",
                   kMaxPicturePixels / 1'000'000);
}

// Prints the result, or else the cause and the remedy. Gives the exit code.
inline int Print(const absl::StatusOr<std::string>& result) {
  const std::string_view out = result.ok() ? *result : Message(result.status());
  return std::fwrite(out.data(), 1, out.size(), stdout) == out.size() && result.ok() ? 0 : 1;
}

}  // namespace nearkin
