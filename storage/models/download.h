// What the companion download.so offers. It is the only code in nearkin that connects to another
// machine, and only installing a model loads it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace nearkin {

struct Download {
  enum class Outcome {
    kDone,
    kStopped,       // By `take`.
    kBroken,        // Asking again may help.
    kCannotResume,  // Asking again from the start may.
    kRefused,
  };

  std::string url;
  uint64_t offset = 0;
  // Takes the next bytes, and says whether to go on. It gets none about once a second while
  // waiting.
  std::function<bool(std::string_view bytes)> take;

  Outcome outcome = Outcome::kRefused;
  std::string cause;
};

extern "C" [[gnu::visibility("default")]] void NearkinRunDownload(Download& download);

}  // namespace nearkin
