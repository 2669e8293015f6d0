// Users, their passwords and their tokens.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/data/data_folder.h"
#include "service/figures.h"
#include "service/serving.h"

namespace nearkin::server {

// Of a user or an index. Such a name is safe as a folder's.
inline constexpr std::string_view kNamePattern = "^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$";
bool IsPlainName(std::string_view name);
absl::Status ValidateName(std::string_view name);

// Checks a password that someone has chosen, and hashes it.
absl::StatusOr<std::string> HashNewPassword(std::string_view password);

struct User {
  Figures figures() const;
  const std::string& shown_name() const { return display_name.empty() ? name : display_name; }
  // Whether they have never had a password.
  bool invited() const { return !password_hash && !reset; }

  int64_t id = 0;
  std::string name;
  bool administrator = false;
  std::optional<std::string> password_hash;
  std::string created;
  std::string display_name;  // May be empty.
  bool reset = false;        // Their password has been taken away, and they have no new one yet.
};

// What is absent stays as it is.
struct UserChange {
  std::optional<std::string> display_name;
  std::optional<bool> administrator;
};

struct Token {
  Figures figures() const;

  int64_t id = 0;
  std::string note;
  bool read_only = false;
  bool session = false;
  std::string created;
  std::string expires;  // Empty for never.
  std::string secret;   // Only when it has just been made.
};

// Who sent a request, and with which token.
struct Caller {
  User user;
  Token token;
};

// Thread-safe. What it changes holds at once in a server that runs on the same folder.
class Accounts {
 public:
  static constexpr int64_t kMostTokens = 1000;
  static constexpr std::chrono::hours kSessionLife{12};

  explicit Accounts(const DataFolder& data) : data_(data), database_(data.database()) {}

  // Makes a first token too.
  absl::StatusOr<Caller> AddUser(std::string_view name, bool administrator);
  absl::StatusOr<User> FindUser(std::string_view name);
  absl::StatusOr<std::vector<User>> ListUsers();
  // But for the sample.
  absl::StatusOr<uint64_t> CountCourses(const User& user);
  // Neither of these two takes away the last administrator.
  absl::StatusOr<User> ChangeUser(std::string_view name, const UserChange& change);
  // Erases the user's indexes, jobs and sample course too. Courses that only they teach go to
  // `heir`. If there are any and that is empty, the error is kAlreadyExists.
  absl::Status RemoveUser(const User& user, std::string_view heir);
  // Ends the user's link and sessions, but for the token `spared`.
  absl::Status SetPassword(const User& user, std::string_view password, int64_t spared = 0);

  absl::StatusOr<Token> AddToken(const User& user, const TokenOptions& options);
  // Fails if the password has changed since `user` was read.
  absl::StatusOr<Token> AddSession(const User& user);
  // A browser's session lasts kSessionLife from its last use. The first tells whether the second,
  // which waits for the disk, is worth calling yet.
  static bool IsDueForRenewal(const Token& token);
  absl::Status RenewSession(const Token& token);
  absl::StatusOr<std::vector<Token>> ListTokens(const User& user);
  absl::Status RevokeToken(const User& user, std::string_view id);

 private:
  friend class AccountLinks;

  // These are steps of a transaction.
  absl::StatusOr<User> InsertUser(std::string_view name, bool administrator);
  absl::Status StoreDisplayName(User& user, std::string_view display_name);
  absl::Status StorePassword(const User& user, const std::optional<std::string>& hash,
                             int64_t spared = 0);
  absl::Status ShutOut(const User& user);
  absl::Status RequireAnotherAdministrator(const User& user);
  absl::Status HandOverCourses(const User& user, std::string_view heir);
  absl::StatusOr<Token> InsertToken(const User& user, Token token);

  const DataFolder& data_;
  Database& database_;
};

// Tells whose a token is, nearly always from memory. For one thread.
class TokenCache {
 public:
  static absl::StatusOr<std::unique_ptr<TokenCache>> Open(const DataFolder& data);

  // Null if the token is not valid.
  absl::StatusOr<std::shared_ptr<const Caller>> Identify(std::string_view token);

 private:
  explicit TokenCache(const DataFolder& data) : data_(data) {}

  const DataFolder& data_;
  std::unique_ptr<Database> database_;
  uint64_t revision_ = 0;
  std::chrono::steady_clock::time_point stale_at_;
  std::unordered_map<std::string, std::shared_ptr<const Caller>> by_hash_;
};

}  // namespace nearkin::server
