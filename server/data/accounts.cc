#include "server/data/accounts.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "core/text/utf8.h"
#include "indexer/input/streams/encoding.h"
#include "server/data/secrets.h"

namespace nearkin::server {
namespace {

// So that a scanner for leaked secrets can know one.
constexpr std::string_view kTokenPrefix = "nk_";
constexpr size_t kTokenBytes = 24;
constexpr size_t kMostNoteBytes = 200;
constexpr size_t kShortestPassword = 10;
constexpr size_t kLongestPassword = 256;
// Tokens expire by the clock, and a command can be killed before it advances the revision.
constexpr std::chrono::seconds kCacheLife(1);

constexpr std::string_view kUserColumns =
    "users.id, name, administrator, password_hash, users.created";
constexpr size_t kUserColumnCount = 5;
constexpr std::string_view kTokenColumns =
    "tokens.id, note, read_only, session, tokens.created, expires";

User UserOf(const Row& row) {
  return {row.Integer(0), row.Text(1), row.Flag(2), row.Maybe(3), row.Text(4)};
}

Token TokenOf(const Row& row, size_t first = 0) {
  return {row.Integer(first),  row.Text(first + 1), row.Flag(first + 2),
          row.Flag(first + 3), row.Text(first + 4), row.Text(first + 5)};
}

}  // namespace

bool IsPlainName(std::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '@' || c == '-';
  };
  return !name.empty() && name.size() <= 64 && absl::ascii_isalnum(name[0]) &&
         std::ranges::all_of(name, allowed);
}

absl::Status ValidateName(std::string_view name) {
  if (IsPlainName(name)) return absl::OkStatus();
  return BadRequest(
      "a name must be 1 to 64 ASCII letters, digits and . _ @ -, and begin with a letter or "
      "digit.");
}

Figures User::figures() const {
  return {{"name", name},
          {"administrator", administrator},
          {"has_password", password_hash.has_value()},
          {"created", created}};
}

Figures Token::figures() const {
  Figures figures = {{"id", static_cast<uint64_t>(id)},
                     {"note", note},
                     {"read_only", read_only},
                     {"session", session},
                     {"created", created}};
  if (!expires.empty()) figures.push_back({"expires", expires});
  if (!secret.empty()) figures.push_back({"token", secret});
  return figures;
}

absl::StatusOr<Caller> Accounts::AddUser(std::string_view name, bool administrator) {
  NK_RETURN_IF_ERROR(ValidateName(name));
  Caller made;
  const absl::Status status = database_.Transact([&]() -> absl::Status {
    NK_RETURN_IF_ERROR(
        database_.Run("INSERT INTO users (name, administrator, created) VALUES (?, ?, ?)",
                      {name, administrator, Timestamp()}));
    NK_ASSIGN_OR_RETURN(made.user, FindUser(name));
    NK_ASSIGN_OR_RETURN(made.token, InsertToken(made.user, {}));
    return MakeFolder(data_.IndexesOf(name));  // So that an index can be moved into it.
  });
  if (absl::IsAlreadyExists(status)) {
    return absl::AlreadyExistsError(fmt::format(
        "there is a user {} already. Choose another name, or give that user a token.", name));
  }
  NK_RETURN_IF_ERROR(status);
  return made;
}

absl::StatusOr<User> Accounts::FindUser(std::string_view name) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query(fmt::format("SELECT {} FROM users WHERE name = ?", kUserColumns), {name}));
  if (rows.empty()) return Missing("there is no user {}.", name);
  return UserOf(rows[0]);
}

absl::StatusOr<std::vector<User>> Accounts::ListUsers() {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query(fmt::format("SELECT {} FROM users ORDER BY name", kUserColumns)));
  std::vector<User> users;
  for (const Row& row : rows) users.push_back(UserOf(row));
  return users;
}

absl::Status Accounts::RemoveUser(const User& user) {
  // The name is given up last, so that a new user of that name never inherits anything.
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_RETURN_IF_ERROR(
        database_.Run("UPDATE users SET password_hash = NULL WHERE id = ?", {user.id}));
    return database_.Run("DELETE FROM tokens WHERE user = ?", {user.id});
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  NK_ASSIGN_OR_RETURN(const std::vector<Row> jobs,
                      database_.Query("SELECT id FROM jobs WHERE user = ?", {user.id}));
  for (const Row& job : jobs) NK_RETURN_IF_ERROR(data_.Erase(data_.JobPath(job.Text(0))));
  NK_RETURN_IF_ERROR(data_.Erase(data_.IndexesOf(user.name)));
  return database_.Run("DELETE FROM users WHERE id = ?", {user.id});
}

absl::Status Accounts::SetPassword(const User& user, std::string_view password, int64_t spared) {
  const size_t length = CountCodePoints(password);
  if (length < kShortestPassword || length > kLongestPassword || !IsUtf8(password)) {
    return BadRequest("the password must have {} to {} characters.", kShortestPassword,
                      kLongestPassword);
  }
  NK_ASSIGN_OR_RETURN(const std::string hash, HashPassword(password));
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_RETURN_IF_ERROR(
        database_.Run("UPDATE users SET password_hash = ? WHERE id = ?", {hash, user.id}));
    return database_.Run("DELETE FROM tokens WHERE user = ? AND session AND id != ?",
                         {user.id, spared});
  }));
  return data_.AdvanceRevision();
}

absl::StatusOr<Token> Accounts::AddToken(const User& user, const TokenOptions& options) {
  if (options.note.size() > kMostNoteBytes || !IsUtf8(options.note))
    return BadRequest("`note` must be at most {} bytes of UTF-8.", kMostNoteBytes);
  Token token = {.note = options.note, .read_only = options.read_only};
  if (options.days) token.expires = Timestamp(std::chrono::days(*options.days));
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(token, InsertToken(user, token));
    return absl::OkStatus();
  }));
  return token;
}

absl::StatusOr<Token> Accounts::AddSession(const User& user) {
  constexpr int64_t kMostSessions = 100;
  Token token = {.session = true, .expires = Timestamp(kSessionLife)};
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const User now, FindUser(user.name));
    if (now.password_hash != user.password_hash) return Busy("the password has just changed.");
    NK_RETURN_IF_ERROR(
        database_.Run("DELETE FROM tokens WHERE id IN (SELECT id FROM tokens WHERE user = ? AND "
                      "session ORDER BY id DESC LIMIT -1 OFFSET ?)",
                      {user.id, kMostSessions - 1}));
    NK_ASSIGN_OR_RETURN(token, InsertToken(user, token));
    return absl::OkStatus();
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  return token;
}

absl::StatusOr<Token> Accounts::InsertToken(const User& user, Token token) {
  token.created = Timestamp();
  token.secret = std::string(kTokenPrefix) + RandomHex(kTokenBytes);
  NK_RETURN_IF_ERROR(database_.Run("DELETE FROM tokens WHERE expires <= ?", {token.created}));
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> count,
      database_.Query("SELECT count(*) FROM tokens WHERE user = ? AND NOT session", {user.id}));
  if (!token.session && count[0].Integer(0) >= kMostTokens)
    return BadRequest("{} has {} tokens, which is the limit. Revoke some.", user.name, kMostTokens);
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query("INSERT INTO tokens (user, hash, note, read_only, session, created, expires) "
                      "VALUES (?, ?, ?, ?, ?, ?, nullif(?, '')) RETURNING id",
                      {user.id, HashToken(token.secret), token.note, token.read_only, token.session,
                       token.created, token.expires}));
  token.id = rows[0].Integer(0);
  return token;
}

absl::StatusOr<std::vector<Token>> Accounts::ListTokens(const User& user) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database_.Query(fmt::format("SELECT {} FROM tokens WHERE user = ? AND "
                                                  "(expires IS NULL OR expires > ?) ORDER BY id",
                                                  kTokenColumns),
                                      {user.id, Timestamp()}));
  std::vector<Token> tokens;
  for (const Row& row : rows) tokens.push_back(TokenOf(row));
  return tokens;
}

absl::Status Accounts::RevokeToken(const User& user, std::string_view id) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query("DELETE FROM tokens WHERE user = ? AND CAST(id AS TEXT) = ? RETURNING id",
                      {user.id, id}));
  // The id is not repeated: someone may have given the token itself.
  if (rows.empty()) return Missing("{} has no token with that id. List them to see.", user.name);
  return data_.AdvanceRevision();
}

absl::StatusOr<std::unique_ptr<TokenCache>> TokenCache::Open(const DataFolder& data) {
  std::unique_ptr<TokenCache> cache(new TokenCache(data));
  NK_ASSIGN_OR_RETURN(cache->database_, Database::Open(data.DatabasePath()));
  return cache;
}

absl::StatusOr<std::shared_ptr<const Caller>> TokenCache::Identify(std::string_view token) {
  if (!token.starts_with(kTokenPrefix)) return nullptr;
  const auto now = std::chrono::steady_clock::now();
  if (const uint64_t revision = data_.revision(); revision != revision_ || now >= stale_at_) {
    by_hash_.clear();
    revision_ = revision;
    stale_at_ = now + kCacheLife;
  }
  const std::string hash = HashToken(token);
  if (const auto known = by_hash_.find(hash); known != by_hash_.end()) return known->second;
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_->Query(fmt::format("SELECT {}, {} FROM tokens JOIN users ON users.id = user WHERE "
                                   "hash = ? AND (expires IS NULL OR expires > ?)",
                                   kUserColumns, kTokenColumns),
                       {hash, Timestamp()}));
  if (rows.empty()) return nullptr;
  return by_hash_[hash] =
             std::make_shared<Caller>(Caller{UserOf(rows[0]), TokenOf(rows[0], kUserColumnCount)});
}

}  // namespace nearkin::server
