#include "server/data/account_links.h"

#include "server/data/secrets.h"

namespace nearkin::server {
namespace {

constexpr size_t kSecretBytes = 20;

}  // namespace

std::string AccountLink::Url(std::string_view site) const {
  return fmt::format("{}/#welcome/{}", site, secret);
}

absl::StatusOr<bool> AccountLinks::NeedsSetup() {
  NK_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      database_.Query("SELECT 1 FROM users WHERE administrator AND password_hash IS NOT NULL"));
  return rows.empty();
}

absl::StatusOr<AccountLink> AccountLinks::Insert(std::string_view kind, std::optional<User> user) {
  AccountLink link = {std::string(kind), std::move(user),
                      Timestamp(kind == AccountLink::kReset ? kResetLife : kLife),
                      RandomHex(kSecretBytes)};
  const Database::Argument owner = link.user ? Database::Argument(link.user->id) : nullptr;
  NK_RETURN_IF_ERROR(database_.Run("DELETE FROM account_links WHERE user IS ?", {owner}));
  NK_RETURN_IF_ERROR(
      database_.Run("INSERT INTO account_links (hash, kind, user, expires) VALUES (?, ?, ?, ?)",
                    {HashToken(link.secret), kind, owner, link.expires}));
  return link;
}

absl::StatusOr<std::optional<AccountLink>> AccountLinks::OfferSetup() {
  std::optional<AccountLink> link;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const bool needed, NeedsSetup());
    if (!needed) return absl::OkStatus();
    NK_ASSIGN_OR_RETURN(link, Insert(AccountLink::kSetup, std::nullopt));
    return absl::OkStatus();
  }));
  return link;
}

absl::StatusOr<AccountLink> AccountLinks::Invite(std::string_view name,
                                                 std::string_view display_name,
                                                 bool administrator) {
  AccountLink link;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(User user, accounts_.InsertUser(name, administrator));
    NK_RETURN_IF_ERROR(accounts_.StoreDisplayName(user, display_name));
    NK_ASSIGN_OR_RETURN(link, Insert(AccountLink::kInvitation, std::move(user)));
    return absl::OkStatus();
  }));
  return link;
}

absl::StatusOr<AccountLink> AccountLinks::Reset(const User& user) {
  AccountLink link;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const User now, accounts_.FindUser(user.name));
    NK_RETURN_IF_ERROR(accounts_.ShutOut(now));
    NK_ASSIGN_OR_RETURN(
        link, Insert(now.invited() ? AccountLink::kInvitation : AccountLink::kReset, now));
    return absl::OkStatus();
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  return link;
}

absl::StatusOr<AccountLink> AccountLinks::Find(std::string_view secret) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                      database_.Query("SELECT kind, expires, name FROM account_links LEFT JOIN "
                                      "users ON users.id = user WHERE hash = ? AND expires > ?",
                                      {HashToken(secret), Timestamp()}));
  NK_ASSIGN_OR_RETURN(const bool needs_setup, NeedsSetup());
  if (rows.empty() || (rows[0].Text(0) == AccountLink::kSetup && !needs_setup)) {
    return Missing("this link has been used, has expired or is incomplete. {}",
                   needs_setup ? "Restart the server, which prints a new one."
                               : "Sign in, or ask an administrator for a new one.");
  }
  AccountLink link = {.kind = rows[0].Text(0), .expires = rows[0].Text(1)};
  if (link.kind == AccountLink::kSetup) return link;
  NK_ASSIGN_OR_RETURN(link.user, accounts_.FindUser(rows[0].Text(2)));
  return link;
}

// An administrator whom `user add` has made, and who so has no password, keeps their account.
absl::StatusOr<User> AccountLinks::MakeFirstAdministrator(std::string_view name) {
  absl::StatusOr<User> user = accounts_.FindUser(name);
  return user.ok() && user->administrator ? user : accounts_.InsertUser(name, true);
}

absl::StatusOr<User> AccountLinks::Use(std::string_view secret, const Welcome& welcome) {
  NK_ASSIGN_OR_RETURN(const std::string hash, HashNewPassword(welcome.password));
  User user;
  NK_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    NK_ASSIGN_OR_RETURN(const AccountLink link, Find(secret));
    if (link.user && !welcome.name.empty() && welcome.name != link.user->name)
      return BadRequest("this link is for {}, and takes no other `name`.", link.user->name);
    NK_ASSIGN_OR_RETURN(user, link.user ? *link.user : MakeFirstAdministrator(welcome.name));
    if (welcome.display_name)
      NK_RETURN_IF_ERROR(accounts_.StoreDisplayName(user, *welcome.display_name));
    NK_RETURN_IF_ERROR(accounts_.StorePassword(user, hash));
    NK_ASSIGN_OR_RETURN(user, accounts_.FindUser(user.name));
    return absl::OkStatus();
  }));
  NK_RETURN_IF_ERROR(data_.AdvanceRevision());
  return user;
}

}  // namespace nearkin::server
