// Slows the guessing of passwords and of one-time links.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nearkin::server {

// Thread-safe. One address cannot shut a user out for the others, and a school behind one address
// is not shut out by one user's slips.
class SignInLimits {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;
  // From the first failure.
  static constexpr std::chrono::minutes kWindow{15};
  static constexpr int kMostForNameAtAddress = 10;
  static constexpr int kMostForName = 100;
  static constexpr int kMostForAddress = 100;

  // Counts an attempt as failed before it is made, so that many at once gain nothing. If there have
  // been too many, it gives how long to wait instead of 0. A link has no name.
  std::chrono::seconds Attempt(std::optional<std::string_view> name, std::string_view address,
                               TimePoint now);
  void Succeeded(std::optional<std::string_view> name, std::string_view address);
  // The user has a new password, so guesses at the old one no longer count against the name.
  void Forgive(std::string_view name);

 private:
  struct Failures {
    int count = 0;
    TimePoint until;
  };

  // Of the address, and then of the name and of both, if there is a name.
  static std::vector<std::string> KeysOf(std::optional<std::string_view> name,
                                         std::string_view address);

  std::mutex mutex_;
  // An entry with a name cost a password's hash, which bounds how many a window can hold.
  std::map<std::string, Failures> failures_;
  TimePoint next_sweep_;
};

}  // namespace nearkin::server
