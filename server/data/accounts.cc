#include "server/data/accounts.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "core/text/code_points.h"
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
constexpr size_t kLongestDisplayName = 100;
constexpr std::chrono::minutes kRenewEvery(10);
// Tokens expire by the clock, and a command can be killed before it advances the revision.
constexpr std::chrono::seconds kCacheLife(1);

constexpr std::string_view kUserColumns =
    "users.id, name, administrator, password_hash, users.created, display_name, "
    "users.id IN (SELECT user FROM account_links WHERE kind = 'reset')";
constexpr size_t kUserColumnCount = 7;
constexpr std::string_view kTokenColumns =
    "tokens.id, note, read_only, session, tokens.created, expires";

User UserOf(const Row& row) {
  return {row.Integer(0), row.Text(1), row.Flag(2), row.Maybe(3),
          row.Text(4),    row.Text(5), row.Flag(6)};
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

absl::StatusOr<std::string> HashNewPassword(std::string_view password) {
  const size_t length = CountCodePoints(password);
  if (length < kShortestPassword || length > kLongestPassword || !IsUtf8(password)) {
    return BadRequest("the password must have {} to {} characters.", kShortestPassword,
                      kLongestPassword);
  }
  return HashPassword(password);
}

Figures User::figures() const {
  return {{"name", name},
          {"display_name", shown_name()},
          {"administrator", administrator},
          {"has_password", password_hash.has_value()},
          {"invited", invited()},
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

absl::StatusOr<User> Accounts::InsertUser(std::string_view name, bool administrator) {
  NK_RETURN_IF_ERROR(At("`name`", ValidateName(name)));
  const absl::Status status =
      database_.Run("INSERT INTO users (name, administrator, created) VALUES (?, ?, ?)",
                    {name, administrator, Timestamp()});
  if (absl::IsAlreadyExists(status)) {
    return absl::AlreadyExistsError(
        fmt::format("there is a user {} already. Choose another name.", name));
  }
  NK_RETURN_IF_ERROR(status);
  NK_RETURN_IF_ERROR(MakeFolder(data_.IndexesOf(name)));  // So that an index can be moved into it.
  return FindUser(name);
}

absl::StatusOr<Caller> Accounts::AddUser(std::string_view name, bool administrator) {
  Caller made;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(made.user, InsertUser(name, administrator));
    NK_ASSIGN_OR_RETURN(made.token, InsertToken(made.user, {}));
    return absl::OkStatus();
  }));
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

absl::StatusOr<uint64_t> Accounts::CountCourses(const User& user) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database_.Query("SELECT count(*) FROM teachers JOIN courses ON id = course "
                                      "WHERE user = ? AND NOT sample",
                                      {user.id}));
  return rows[0].Integer(0);
}

absl::Status Accounts::StoreDisplayName(User& user, std::string_view display_name) {
  const std::string_view trimmed = TrimSpace(display_name);
  if (CountCodePoints(trimmed) > kLongestDisplayName ||
      std::ranges::any_of(trimmed, absl::ascii_iscntrl)) {
    return BadRequest("`display_name` must be one line of at most {} characters.",
                      kLongestDisplayName);
  }
  user.display_name = trimmed;
  return database_.Run("UPDATE users SET display_name = nullif(?, '') WHERE id = ?",
                       {trimmed, user.id});
}

// One who has only been invited may never come, so they cannot stand in for one who can sign in.
absl::Status Accounts::RequireAnotherAdministrator(const User& user) {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> last,
      database_.Query("SELECT 1 FROM users AS one WHERE id = ? AND administrator AND NOT EXISTS ("
                      "SELECT 1 FROM users WHERE administrator AND id != one.id AND "
                      "(password_hash IS NOT NULL OR one.password_hash IS NULL))",
                      {user.id}));
  if (last.empty()) return absl::OkStatus();
  return BadRequest("{} is the last administrator{}. Make someone else one first.", user.name,
                    user.password_hash ? " who can sign in" : "");
}

absl::StatusOr<User> Accounts::ChangeUser(std::string_view name, const UserChange& change) {
  User user;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(user, FindUser(name));
    if (change.display_name) NK_RETURN_IF_ERROR(StoreDisplayName(user, *change.display_name));
    user.administrator = change.administrator.value_or(user.administrator);
    if (!user.administrator) NK_RETURN_IF_ERROR(RequireAnotherAdministrator(user));
    return database_.Run("UPDATE users SET administrator = ? WHERE id = ?",
                         {user.administrator, user.id});
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  return user;
}

absl::Status Accounts::HandOverCourses(const User& user, std::string_view heir) {
  constexpr std::string_view kOnlyTheirs =
      "SELECT course FROM teachers GROUP BY course HAVING count(*) = 1 AND min(user) = ?1";
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> samples,
      database_.Query(
          fmt::format("DELETE FROM courses WHERE sample AND id IN ({}) RETURNING id", kOnlyTheirs),
          {user.id}));
  // A teacher may have tried real essays there.
  if (!samples.empty())
    NK_RETURN_IF_ERROR(database_.Run("UPDATE school SET unswept = unswept + 1"));
  NK_ASSIGN_OR_RETURN(const std::vector<Row> courses,
                      database_.Query(std::string(kOnlyTheirs), {user.id}));
  if (heir.empty() && !courses.empty()) {
    return absl::AlreadyExistsError(
        fmt::format("{} is the only teacher of {} course{}. Name an `heir`, who takes over.",
                    user.name, courses.size(), courses.size() == 1 ? "" : "s"));
  }
  if (!heir.empty()) {
    const absl::StatusOr<User> next = FindUser(heir);
    if (absl::IsNotFound(next.status()) || (next.ok() && next->id == user.id))
      return BadRequest("`heir` must be the name of another user.");
    NK_RETURN_IF_ERROR(next.status());
    for (const Row& course : courses) {
      NK_RETURN_IF_ERROR(database_.Run("INSERT INTO teachers (course, user) VALUES (?, ?)",
                                       {course.Integer(0), next->id}));
    }
  }
  return database_.Run("DELETE FROM teachers WHERE user = ?", {user.id});
}

absl::Status Accounts::RemoveUser(const User& user, std::string_view heir) {
  // The name is given up last, so that a new user of that name never inherits anything.
  NK_RETURN_IF_ERROR(database_.Transact([&] {
    NK_RETURN_IF_ERROR(RequireAnotherAdministrator(user));
    NK_RETURN_IF_ERROR(HandOverCourses(user, heir));
    NK_RETURN_IF_ERROR(ShutOut(user));
    return database_.Run("UPDATE users SET administrator = 0 WHERE id = ?", {user.id});
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  NK_ASSIGN_OR_RETURN(const std::vector<Row> jobs,
                      database_.Query("SELECT id FROM jobs WHERE user = ?", {user.id}));
  for (const Row& job : jobs) NK_RETURN_IF_ERROR(data_.Erase(data_.JobPath(job.Text(0))));
  NK_RETURN_IF_ERROR(data_.Erase(data_.IndexesOf(user.name)));
  return database_.Transact([&] {
    NK_RETURN_IF_ERROR(HandOverCourses(user, heir));  // They may have been given one meanwhile.
    return database_.Run("DELETE FROM users WHERE id = ?", {user.id});
  });
}

absl::Status Accounts::StorePassword(const User& user, const std::optional<std::string>& hash,
                                     int64_t spared) {
  NK_RETURN_IF_ERROR(database_.Run("UPDATE users SET password_hash = nullif(?, '') WHERE id = ?",
                                   {hash.value_or(""), user.id}));
  NK_RETURN_IF_ERROR(
      database_.Run("DELETE FROM account_links WHERE user = ? OR (user IS NULL AND ?)",
                    {user.id, user.administrator}));
  return database_.Run("DELETE FROM tokens WHERE user = ? AND session AND id != ?",
                       {user.id, spared});
}

absl::Status Accounts::ShutOut(const User& user) {
  NK_RETURN_IF_ERROR(StorePassword(user, std::nullopt));
  return database_.Run("DELETE FROM tokens WHERE user = ?", {user.id});
}

absl::Status Accounts::SetPassword(const User& user, std::string_view password, int64_t spared) {
  NK_ASSIGN_OR_RETURN(const std::string hash, HashNewPassword(password));
  NK_RETURN_IF_ERROR(database_.Transact([&] { return StorePassword(user, hash, spared); }));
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

bool Accounts::IsDueForRenewal(const Token& token) {
  return token.session && token.expires < Timestamp(kSessionLife - kRenewEvery);
}

absl::Status Accounts::RenewSession(const Token& token) {
  return database_.Run("UPDATE tokens SET expires = ? WHERE id = ? AND expires = ?",
                       {Timestamp(kSessionLife), token.id, token.expires});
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
