#include "server/api/sign_in_limits.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace nearkin::server {

std::array<std::string, 3> SignInLimits::KeysOf(std::string_view name, std::string_view address) {
  constexpr size_t kLongerThanAnyName = 65;
  const std::string who = absl::AsciiStrToLower(std::string(name.substr(0, kLongerThanAnyName)));
  const std::string where(address);
  return {"both " + where + " " + who, "name " + who, "address " + where};
}

std::chrono::seconds SignInLimits::Attempt(std::string_view name, std::string_view address,
                                           TimePoint now) {
  constexpr int kMost[] = {kMostForNameAtAddress, kMostForName, kMostForAddress};
  const std::array keys = KeysOf(name, address);
  const std::lock_guard lock(mutex_);
  if (now >= next_sweep_) {
    std::erase_if(failures_, [&](const auto& entry) { return entry.second.until <= now; });
    next_sweep_ = now + kWindow;
  }
  TimePoint blocked_until = now;
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto found = failures_.find(keys[i]);
    if (found != failures_.end() && found->second.count >= kMost[i])
      blocked_until = std::max(blocked_until, found->second.until);
  }
  if (blocked_until > now) return std::chrono::ceil<std::chrono::seconds>(blocked_until - now);
  for (const std::string& key : keys) {
    Failures& failures = failures_[key];
    if (failures.until <= now) failures = {0, now + kWindow};
    ++failures.count;
  }
  return {};
}

void SignInLimits::Succeeded(std::string_view name, std::string_view address) {
  const auto [both, who, where] = KeysOf(name, address);
  const std::lock_guard lock(mutex_);
  failures_.erase(both);
  --failures_[who].count;
  --failures_[where].count;
}

}  // namespace nearkin::server
