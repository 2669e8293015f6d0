#include "server/api/sign_in_limits.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace nearkin::server {

std::vector<std::string> SignInLimits::KeysOf(std::optional<std::string_view> name,
                                              std::string_view address) {
  constexpr size_t kLongerThanAnyName = 65;
  const std::string where(address);
  if (!name) return {"address " + where};
  const std::string who = absl::AsciiStrToLower(std::string(name->substr(0, kLongerThanAnyName)));
  return {"address " + where, "name " + who, "both " + who + " " + where};
}

std::chrono::seconds SignInLimits::Attempt(std::optional<std::string_view> name,
                                           std::string_view address, TimePoint now) {
  constexpr int kMost[] = {kMostForAddress, kMostForName, kMostForNameAtAddress};
  const std::vector<std::string> keys = KeysOf(name, address);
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

void SignInLimits::Succeeded(std::optional<std::string_view> name, std::string_view address) {
  const std::vector<std::string> keys = KeysOf(name, address);
  const std::lock_guard lock(mutex_);
  for (const std::string& key : keys) --failures_[key].count;
  if (name) failures_.erase(keys.back());
}

void SignInLimits::Forgive(std::string_view name) {
  const std::vector<std::string> keys = KeysOf(name, "");
  const std::lock_guard lock(mutex_);
  std::erase_if(failures_, [&](const auto& entry) {
    return entry.first == keys[1] || entry.first.starts_with(keys[2]);
  });
}

}  // namespace nearkin::server
