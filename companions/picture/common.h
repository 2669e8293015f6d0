// What nearkin-picture and nearkin-heif share.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include "indexer/input/streams/limits.h"

namespace nearkin {

template <typename T, auto kRelease>
struct Release {
  void operator()(T* owned) const { kRelease(owned); }
};
template <typename T, auto kRelease>
using Owned = std::unique_ptr<T, Release<T, kRelease>>;

// These programs start once for each picture. So they fail by throwing the cause and the remedy,
// which spares them loading the twenty libraries behind absl::Status.
inline std::runtime_error Undecodable() {
  return std::runtime_error("the image is damaged. Ask for it again.");
}

inline void CheckSize(int64_t width, int64_t height) {
  if (width * height <= static_cast<int64_t>(kMaxPicturePixels)) return;
  throw std::runtime_error(
      fmt::format("the image is over the limit of {} million pixels. Ask for a smaller one.",
                  kMaxPicturePixels / 1'000'000));
}

// Prints what `convert` makes of the file's bytes, or what it throws. Gives the exit code.
template <typename Convert>
int Print(const char* path, Convert convert) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  try {
    const std::string out = convert(bytes.view());
    return std::fwrite(out.data(), 1, out.size(), stdout) == out.size() ? 0 : 1;
  } catch (const std::runtime_error& error) {
    std::fputs(error.what(), stdout);
    return 1;
  }
}

}  // namespace nearkin
