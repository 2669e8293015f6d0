// Signing in, passwords and tokens.
#include "server/api/call.h"
#include "server/data/secrets.h"

namespace nearkin::server {
namespace {

// Gives the user, or else nothing, and has replied.
absl::StatusOr<std::optional<User>> CheckPassword(Call& call, std::string_view name,
                                                  std::string_view password, int status_if_wrong) {
  const auto wait = call.app.sign_ins.Attempt(name, call.address(), Clock::now());
  if (wait.count() > 0) {
    NK_RETURN_IF_ERROR(call.Reply(Call::TooManyAttempts(wait)));
    return std::nullopt;
  }
  const absl::StatusOr<User> user = call.app.accounts.FindUser(name);
  if (!user.ok() && !absl::IsNotFound(user.status())) return user.status();
  if (!PasswordMatches(user.ok() ? user->password_hash : std::nullopt, password)) {
    NK_RETURN_IF_ERROR(call.Reply(Call::Error(status_if_wrong, "the name or password is wrong.")));
    return std::nullopt;
  }
  call.app.sign_ins.Succeeded(name, call.address());
  return *user;
}

struct Credentials {
  void Declare(Fields& fields) {
    fields.Add("name", &name, "The user's name").Required();
    fields.Add("password", &password, "The user's password").Required();
    fields.Add("cookie", &cookie,
               "For a browser: give the token as a cookie, and not in the answer");
  }

  std::string name;
  std::string password;
  bool cookie = false;
};

absl::Status SignIn(Call& call, Credentials& given) {
  NK_ASSIGN_OR_RETURN(const auto user, CheckPassword(call, given.name, given.password, 401));
  if (!user) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(Token token, call.app.accounts.AddSession(*user));
  call.app.log.Write(fmt::format("{} has signed in from {}", user->name, call.address()));
  if (!given.cookie) return call.Reply(token.figures());
  const std::string secret = std::exchange(token.secret, {});
  return call.Reply(token.figures(), {call.SessionCookie(secret)});
}

absl::Status SignOut(Call& call, NoOptions&) {
  NK_RETURN_IF_ERROR(
      call.app.accounts.RevokeToken(call.user(), std::to_string(call.caller().token.id)));
  return call.Reply(Figures(), {call.SessionCookie("")});
}

absl::Status ShowAccount(Call& call, NoOptions&) { return call.Reply(call.user().figures()); }

struct PasswordChange {
  void Declare(Fields& fields) {
    fields.Add("password", &password, "The new password").Required();
    fields.Add("old_password", &old_password,
               "The password until now, without which it is refused");
  }

  std::string password;
  std::string old_password;
};

absl::Status SetPassword(Call& call, PasswordChange& change) {
  // A token alone cannot set a first one, or whoever stole it would stay in after it is revoked.
  if (!call.user().password_hash) {
    return call.Reply(Call::Error(403,
                                  "the account has no password yet. Whoever runs the server sets "
                                  "the first, with `nearkin user password`."));
  }
  if (change.old_password.empty()) return BadRequest("`old_password` is required.");
  NK_ASSIGN_OR_RETURN(const auto user,
                      CheckPassword(call, call.user().name, change.old_password, 403));
  if (!user) return absl::OkStatus();
  NK_RETURN_IF_ERROR(At("`password`", call.app.accounts.SetPassword(call.user(), change.password,
                                                                    call.caller().token.id)));
  return call.Reply("{}");
}

absl::Status ListTokens(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const std::vector<Token> tokens, call.app.accounts.ListTokens(call.user()));
  std::vector<Figures> rows;
  for (const Token& token : tokens) rows.push_back(token.figures());
  return call.Reply("tokens", rows);
}

absl::Status AddToken(Call& call, TokenOptions& options) {
  NK_ASSIGN_OR_RETURN(const Token token, call.app.accounts.AddToken(call.user(), options));
  return call.Reply(token.figures());
}

absl::Status RevokeToken(Call& call, NoOptions&) {
  NK_RETURN_IF_ERROR(call.app.accounts.RevokeToken(call.user(), call.subject()));
  return call.Reply("{}");
}

}  // namespace

std::vector<Endpoint> AccountEndpoints() {
  return {{.method = "POST",
           .path = "/v1/session",
           .name = "sign_in",
           .summary = "Exchange a name and password for a token that lasts 12 hours",
           .access = Access::kAnyone,
           .action = Handler(SignIn),
           .lane = Lane::kPassword,
           .body = Endpoint::Body::kJson,
           .status = 201,
           .result = "Token"},
          {.method = "DELETE",
           .path = "/v1/session",
           .name = "sign_out",
           .summary = "Revoke the token that this is sent with",
           .access = Access::kReader,
           .action = Handler(SignOut),
           .logged = true,
           .result = "Object"},
          {.method = "GET",
           .path = "/v1/account",
           .name = "get_account",
           .summary = "Whose token this is",
           .access = Access::kReader,
           .action = Handler(ShowAccount),
           .quick = true,
           .result = "User"},
          {.method = "PUT",
           .path = "/v1/account/password",
           .name = "set_password",
           .summary = "Change your password, and end your other sessions",
           .access = Access::kWriter,
           .action = Handler(SetPassword),
           .lane = Lane::kPassword,
           .logged = true,
           .body = Endpoint::Body::kJson,
           .result = "Object"},
          {.method = "GET",
           .path = "/v1/tokens",
           .name = "list_tokens",
           .summary = "Your tokens, without their secrets",
           .access = Access::kWriter,
           .action = Handler(ListTokens),
           .result = "Tokens"},
          {.method = "POST",
           .path = "/v1/tokens",
           .name = "add_token",
           .summary = "Make a token. Its secret is never shown again",
           .access = Access::kWriter,
           .action = Handler(AddToken),
           .logged = true,
           .body = Endpoint::Body::kJson,
           .status = 201,
           .result = "Token"},
          {.method = "DELETE",
           .path = "/v1/tokens/{token}",
           .name = "revoke_token",
           .summary = "Revoke a token of yours, by its id",
           .access = Access::kWriter,
           .action = Handler(RevokeToken),
           .logged = true,
           .result = "Object"}};
}

}  // namespace nearkin::server
