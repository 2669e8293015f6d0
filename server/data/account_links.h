// One-time links, with which someone chooses a password. Only a secret's hash is kept.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "server/data/accounts.h"

namespace nearkin::server {

struct AccountLink {
  static constexpr std::string_view kSetup = "setup";  // It makes an administrator.
  static constexpr std::string_view kInvitation = "invitation";
  static constexpr std::string_view kReset = "reset";

  // The secret is in the fragment, which a browser sends to no server and no proxy.
  std::string Url(std::string_view site) const;

  std::string kind;
  std::optional<User> user;  // Nobody for kSetup.
  std::string expires;
  std::string secret;  // Only when it has just been made.
};

// What the holder of a link fills in.
struct Welcome {
  std::string password;
  std::string name;  // For kSetup.
  std::optional<std::string> display_name;
};

// Thread-safe. A user has one link at most, and a new one ends the last. The same holds for setup.
class AccountLinks {
 public:
  static constexpr std::chrono::days kLife{7};
  // Whoever finds such a link gets an account that has something in it.
  static constexpr std::chrono::days kResetLife{2};

  AccountLinks(const DataFolder& data, Accounts& accounts)
      : data_(data), database_(data.database()), accounts_(accounts) {}

  // Whether no administrator has a password.
  absl::StatusOr<bool> NeedsSetup();
  // Nothing unless NeedsSetup(), and it works only while that holds.
  absl::StatusOr<std::optional<AccountLink>> OfferSetup();
  // Makes the user too.
  absl::StatusOr<AccountLink> Invite(std::string_view name, std::string_view display_name,
                                     bool administrator);
  // Ends the user's password, sessions and tokens at once, since someone else may have them.
  absl::StatusOr<AccountLink> Reset(const User& user);

  // For both, the error is kNotFound if it is wrong, used or expired.
  absl::StatusOr<AccountLink> Find(std::string_view secret);
  // Gives the user, with the new password. After any other error the link still works.
  absl::StatusOr<User> Use(std::string_view secret, const Welcome& welcome);

 private:
  absl::StatusOr<AccountLink> Insert(std::string_view kind, std::optional<User> user);
  absl::StatusOr<User> MakeFirstAdministrator(std::string_view name);

  const DataFolder& data_;
  Database& database_;
  Accounts& accounts_;
};

}  // namespace nearkin::server
