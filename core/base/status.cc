#include "core/base/status.h"

#include <cerrno>
#include <system_error>

namespace nearkin {

absl::Status SystemError(std::string_view path, std::string_view action, int error_number) {
  const bool full = error_number == ENOSPC || error_number == EDQUOT;
  return absl::Status(absl::ErrnoToStatusCode(error_number),
                      fmt::format("{}: cannot {}: {}{}", path, action,
                                  std::generic_category().message(error_number),
                                  full ? ". Free some space and run the command again." : ""));
}

absl::Status At(std::string_view where, const absl::Status& status) {
  if (status.ok()) return status;
  return absl::Status(status.code(), fmt::format("{}: {}", where, Message(status)));
}

}  // namespace nearkin
