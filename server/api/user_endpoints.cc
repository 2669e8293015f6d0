// Users, and the links that let them in.
#include "server/api/call.h"

namespace nearkin::server {
namespace {

absl::Status ListUsers(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const std::vector<User> users, call.app.accounts.ListUsers());
  std::vector<Figures> rows;
  for (const User& user : users) {
    NK_ASSIGN_OR_RETURN(const uint64_t courses, call.app.accounts.CountCourses(user));
    rows.emplace_back(user.figures()).push_back({"courses", courses});
  }
  return call.Reply("users", rows);
}

struct NewUser {
  void Declare(Fields& fields) {
    fields.Add("name", &name, "The name to sign in with").Required();
    fields.Add("administrator", &administrator, "May add and remove other users");
  }

  std::string name;
  bool administrator = false;
};

absl::Status AddUser(Call& call, NewUser& given) {
  NK_ASSIGN_OR_RETURN(const Caller made,
                      call.app.accounts.AddUser(given.name, given.administrator));
  return call.Reply(Figures{{"name", made.user.name}, {"token", made.token.secret}});
}

struct OwnChange : UserChange {
  void Declare(Fields& fields) {
    fields.Add("display_name", &display_name, "The name that colleagues see");
  }
};

struct AnyChange : OwnChange {
  void Declare(Fields& fields) {
    OwnChange::Declare(fields);
    fields.Add("administrator", &administrator, "May add and remove other users")
        .Default("unchanged");
  }
};

absl::Status ChangeAccount(Call& call, OwnChange& change) {
  NK_ASSIGN_OR_RETURN(const User user, call.app.accounts.ChangeUser(call.user().name, change));
  return call.Reply(user.figures());
}

absl::Status ChangeUser(Call& call, AnyChange& change) {
  NK_ASSIGN_OR_RETURN(const User user, call.app.accounts.ChangeUser(call.subject(), change));
  return call.Reply(user.figures());
}

struct Removal {
  void Declare(Fields& fields) {
    fields.Add("heir", &heir, "The user who gets the courses that would have no teacher");
  }

  std::string heir;
};

absl::Status RemoveUser(Call& call, Removal& removal) {
  NK_ASSIGN_OR_RETURN(const User user, call.app.accounts.FindUser(call.subject()));
  if (user.id == call.user().id)
    return BadRequest("you cannot remove yourself. Ask another administrator.");
  NK_RETURN_IF_ERROR(call.app.accounts.RemoveUser(user, removal.heir));
  return call.Reply("{}");
}

absl::Status ReplyWithLink(Call& call, const AccountLink& link) {
  call.app.log.Write(fmt::format("{} has made a link for {}", call.user().name, link.user->name));
  return call.Reply(Figures{{"secret", link.secret}, {"expires", link.expires}});
}

struct Invitation : NewUser {
  void Declare(Fields& fields) {
    NewUser::Declare(fields);
    fields.Add("display_name", &display_name, "The name that colleagues see");
  }

  std::string display_name;
};

absl::Status Invite(Call& call, Invitation& given) {
  NK_ASSIGN_OR_RETURN(
      const AccountLink link,
      call.app.account_links.Invite(given.name, given.display_name, given.administrator));
  return ReplyWithLink(call, link);
}

absl::Status ResetUser(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const User user, call.app.accounts.FindUser(call.subject()));
  if (user.id == call.user().id)
    return BadRequest(
        "you cannot reset your own password. Change it, or ask another administrator.");
  NK_ASSIGN_OR_RETURN(const AccountLink link, call.app.account_links.Reset(user));
  return ReplyWithLink(call, link);
}

absl::Status ShowSetup(Call& call, NoOptions&) {
  NK_ASSIGN_OR_RETURN(const bool needed, call.app.account_links.NeedsSetup());
  return call.Reply(Figures{{"needed", needed}});
}

// Gives the link, or else nothing, and has replied.
absl::StatusOr<std::optional<AccountLink>> CheckSecret(Call& call, std::string_view secret) {
  const auto wait = call.app.sign_ins.Attempt(std::nullopt, call.address(), Clock::now());
  if (wait.count() > 0) {
    NK_RETURN_IF_ERROR(call.Reply(Call::TooManyAttempts(wait)));
    return std::nullopt;
  }
  NK_ASSIGN_OR_RETURN(AccountLink link, call.app.account_links.Find(secret));
  call.app.sign_ins.Succeeded(std::nullopt, call.address());
  return link;
}

struct Secret {
  void Declare(Fields& fields) {
    fields.Add("secret", &secret, "What follows #welcome/ in the link").Required();
  }

  std::string secret;
};

absl::Status LookAtLink(Call& call, Secret& given) {
  NK_ASSIGN_OR_RETURN(const auto link, CheckSecret(call, given.secret));
  if (!link) return absl::OkStatus();
  Figures figures = {{"kind", link->kind}};
  if (link->user) {
    figures.push_back({"name", link->user->name});
    figures.push_back({"display_name", link->user->shown_name()});
  }
  return call.Reply(figures);
}

struct WelcomeForm : Secret, Welcome {
  void Declare(Fields& fields) {
    Secret::Declare(fields);
    fields.Add("password", &password, "The new password").Required();
    fields.Add("name", &name, "For the first administrator: the name to sign in with");
    fields.Add("display_name", &display_name, "The name that colleagues see");
  }
};

absl::Status UseLink(Call& call, WelcomeForm& given) {
  NK_ASSIGN_OR_RETURN(const auto link, CheckSecret(call, given.secret));
  if (!link) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const User user, call.app.account_links.Use(given.secret, given));
  call.app.sign_ins.Forgive(user.name);
  NK_ASSIGN_OR_RETURN(const Token token, call.app.accounts.AddSession(user));
  call.app.log.Write(
      fmt::format("{} has used their {} link from {}", user.name, link->kind, call.address()));
  return call.Reply(user.figures(), {call.SessionCookie(token.secret)});
}

}  // namespace

std::vector<Endpoint> UserEndpoints() {
  return {
      {.method = "GET",
       .path = "/v1/setup",
       .name = "get_setup",
       .summary = "Whether the first administrator has still to use the server's link",
       .access = Access::kAnyone,
       .action = Handler(ShowSetup),
       .result = "Setup"},
      {.method = "POST",
       .path = "/v1/links/look",
       .name = "look_at_link",
       .summary = "What a one-time link is for",
       .access = Access::kAnyone,
       .action = Handler(LookAtLink),
       .body = Endpoint::Body::kJson,
       .result = "Link"},
      {.method = "POST",
       .path = "/v1/links/use",
       .name = "use_link",
       .summary = "Choose a password with a one-time link, and sign in with a cookie",
       .access = Access::kAnyone,
       .action = Handler(UseLink),
       .lane = Lane::kPassword,
       .body = Endpoint::Body::kJson,
       .result = "User"},
      {.method = "PATCH",
       .path = "/v1/account",
       .name = "change_account",
       .summary = "Change the name that colleagues see",
       .access = Access::kWriter,
       .action = Handler(ChangeAccount),
       .logged = true,
       .body = Endpoint::Body::kJson,
       .result = "User"},
      {.method = "GET",
       .path = "/v1/users",
       .name = "list_users",
       .summary = "All users",
       .access = Access::kAdministrator,
       .action = Handler(ListUsers),
       .result = "Users"},
      {.method = "POST",
       .path = "/v1/users",
       .name = "add_user",
       .summary = "Make a user, with a first token",
       .access = Access::kAdministrator,
       .action = Handler(AddUser),
       .logged = true,
       .body = Endpoint::Body::kJson,
       .status = 201,
       .result = "NewUser"},
      {.method = "POST",
       .path = "/v1/invitations",
       .name = "invite",
       .summary = "Make a user, with a one-time link to choose a password",
       .access = Access::kAdministrator,
       .action = Handler(Invite),
       .body = Endpoint::Body::kJson,
       .status = 201,
       .result = "NewLink"},
      {.method = "POST",
       .path = "/v1/users/{user}/reset",
       .name = "reset_user",
       .summary = "End a user's password, sessions and tokens, and make a link to choose another",
       .access = Access::kAdministrator,
       .action = Handler(ResetUser),
       .status = 201,
       .result = "NewLink"},
      {.method = "PATCH",
       .path = "/v1/users/{user}",
       .name = "change_user",
       .summary = "Change a user's rights, or the name that colleagues see",
       .access = Access::kAdministrator,
       .action = Handler(ChangeUser),
       .logged = true,
       .body = Endpoint::Body::kJson,
       .result = "User"},
      {.method = "DELETE",
       .path = "/v1/users/{user}",
       .name = "remove_user",
       .summary = "Erase a user, with their indexes and checks. Their courses stay",
       .access = Access::kAdministrator,
       .action = Handler(RemoveUser),
       .logged = true,
       .result = "Object"}};
}

}  // namespace nearkin::server
