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

struct User {
  Figures figures() const;

  int64_t id = 0;
  std::string name;
  bool administrator = false;
  std::optional<std::string> password_hash;
  std::string created;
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
  // Erases the user's indexes and jobs too.
  absl::Status RemoveUser(const User& user);
  // Ends the user's sessions, but for the token `spared`.
  absl::Status SetPassword(const User& user, std::string_view password, int64_t spared = 0);

  absl::StatusOr<Token> AddToken(const User& user, const TokenOptions& options);
  // Fails if the password has changed since `user` was read.
  absl::StatusOr<Token> AddSession(const User& user);
  absl::StatusOr<std::vector<Token>> ListTokens(const User& user);
  absl::Status RevokeToken(const User& user, std::string_view id);

 private:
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
