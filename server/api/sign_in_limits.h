// Slows the guessing of passwords.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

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
  // been too many, it gives how long to wait instead of 0.
  std::chrono::seconds Attempt(std::string_view name, std::string_view address, TimePoint now);
  void Succeeded(std::string_view name, std::string_view address);

 private:
  struct Failures {
    int count = 0;
    TimePoint until;
  };

  static std::array<std::string, 3> KeysOf(std::string_view name, std::string_view address);

  std::mutex mutex_;
  // Each entry cost a password's hash, which bounds how many a window can hold.
  std::map<std::string, Failures> failures_;
  TimePoint next_sweep_;
};

}  // namespace nearkin::server
