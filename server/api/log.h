// The server's lines on standard error.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace nearkin::server {

// Thread-safe. Writing never waits: if nobody reads, lines are dropped, and later counted.
class Log {
 public:
  Log();
  // Waits a moment for the last lines to go out.
  ~Log();

  void Write(std::string_view line);

 private:
  struct Shared;  // With the thread that writes, which may be stuck for ever.

  std::shared_ptr<Shared> shared_;
};

}  // namespace nearkin::server
