// The commands that look after a server's folder, whether or not the server is running.
#include "server/commands.h"

#include <absl/cleanup/cleanup.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <iostream>

#include "cli/formatting.h"
#include "cli/views/views.h"
#include "server/data/account_links.h"
#include "server/data/backup.h"

namespace nearkin::server {
namespace {

absl::StatusOr<std::unique_ptr<DataFolder>> OpenAsOwner(const std::string& path, bool create) {
  NK_RETURN_IF_ERROR(BecomeOwnerOf(path));
  using enum DataFolder::IfVacant;
  return DataFolder::Open(path, create ? kCreate : kFail);
}

absl::Status PrintJson(const Figures& figures, Console& console) {
  JsonWriter json;
  WriteFigures(figures, json);
  return console.Print(json.text());
}

// Alone on standard output, so that a script can take it.
absl::Status PrintSecret(const std::string& secret, Console& console) {
  if (console.terminal()) console.Note("keep this token. It is not shown again.");
  return console.Print(secret + "\n");
}

absl::Status PrintLink(const AccountLink& link, const DataFolder& data, Console& console,
                       bool json) {
  NK_ASSIGN_OR_RETURN(const std::vector<Row> school,
                      data.database().Query("SELECT site FROM school"));
  const ServeRequest usual;
  const std::string url =
      link.Url(school[0].Maybe(0).value_or(fmt::format("http://{}:{}", usual.host, usual.port)));
  if (json) return PrintJson({{"link", url}, {"expires", link.expires}}, console);
  if (console.terminal())
    console.Note(fmt::format("this link works once, until {}.", link.expires));
  return console.Print(url + "\n");
}

const char* YesOrNo(bool yes) { return yes ? "yes" : "no"; }

std::vector<std::string> RowOf(const User& user) {
  return {user.name, YesOrNo(user.administrator), YesOrNo(user.password_hash.has_value()),
          user.created};
}

std::vector<std::string> RowOf(const Token& token) {
  return {std::to_string(token.id), YesOrNo(token.read_only), token.created,
          token.expires.empty() ? "never" : token.expires,
          token.session ? "(signed in)" : token.note};
}

template <typename Item>
absl::Status PrintAll(const absl::StatusOr<std::vector<Item>>& items,
                      const std::vector<std::string>& headings, Console& console, bool json) {
  NK_RETURN_IF_ERROR(items.status());
  std::vector<std::vector<std::string>> rows = {headings};
  for (const Item& item : *items) {
    if (json) NK_RETURN_IF_ERROR(PrintJson(item.figures(), console));
    rows.push_back(RowOf(item));
  }
  if (json) return absl::OkStatus();
  return console.Print(FormatTable(rows, std::string(headings.size(), 'l')));
}

// A line of standard input. At a terminal it is asked for twice, unseen.
absl::StatusOr<std::string> ReadPassword() {
  termios shown{};
  const bool terminal = tcgetattr(STDIN_FILENO, &shown) == 0;
  termios hidden = shown;
  hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
  if (terminal) tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  const absl::Cleanup restore = [&] {
    if (terminal) tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  };
  const auto ask = [&](const char* prompt) {
    if (terminal) std::cerr << prompt;
    std::string line;
    std::getline(std::cin, line);
    if (line.ends_with('\r')) line.pop_back();
    return line;
  };
  const std::string password = ask("New password: ");
  if (terminal && ask("Again: ") != password) return BadRequest("the two passwords differ.");
  return password;
}

}  // namespace

absl::Status BecomeOwnerOf(const std::string& path) {
  struct stat info {};
  if (geteuid() != 0 || stat(path.c_str(), &info) != 0 || info.st_uid == 0) return absl::OkStatus();
  // The model is looked for in the owner's home, since root's is closed to them.
  const passwd* owner = getpwuid(info.st_uid);
  setenv("HOME", owner != nullptr ? owner->pw_dir : "", /*overwrite=*/1);
  unsetenv("XDG_DATA_HOME");
  if (setgroups(0, nullptr) == 0 && setgid(info.st_gid) == 0 && setuid(info.st_uid) == 0)
    return absl::OkStatus();
  return SystemError(path, "act as its owner", errno);
}

absl::Status RunCommand(const UserRequest& request, Console& console, bool json) {
  using enum UserRequest::Action;
  if (request.action != kLink && request.user.empty() != (request.action == kList))
    return BadRequest("list takes no `user`, and add, password and remove need one.");
  if (request.administrator && (request.action == kList || request.action == kRemove))
    return BadRequest("`administrator` goes with add, password or link.");
  if (!request.heir.empty() && request.action != kRemove)
    return BadRequest("`heir` goes with remove.");
  if (request.erase != (request.action == kRemove))
    return BadRequest("remove, which erases the user's indexes and checks, goes with `erase`.");
  if (request.action == kAdd) NK_RETURN_IF_ERROR(ValidateName(request.user));
  NK_ASSIGN_OR_RETURN(const auto data, OpenAsOwner(request.folder, request.action == kAdd));
  Accounts accounts(*data);
  if (request.action == kList) {
    return PrintAll(accounts.ListUsers(), {"name", "administrator", "password", "created"}, console,
                    json);
  }
  if (request.action == kAdd) {
    NK_ASSIGN_OR_RETURN(const Caller made, accounts.AddUser(request.user, request.administrator));
    if (!json) return PrintSecret(made.token.secret, console);
    return PrintJson({{"name", made.user.name}, {"token", made.token.secret}}, console);
  }
  AccountLinks links(*data, accounts);
  if (request.user.empty()) {
    NK_ASSIGN_OR_RETURN(const std::optional<AccountLink> link, links.OfferSetup());
    if (!link)
      return BadRequest("there is an administrator already. Name the `user` who needs a link.");
    return PrintLink(*link, *data, console, json);
  }
  NK_ASSIGN_OR_RETURN(const User user, accounts.FindUser(request.user));
  if (request.action == kRemove) return accounts.RemoveUser(user, request.heir);
  if (request.action == kLink) {
    NK_ASSIGN_OR_RETURN(const AccountLink link, links.Reset(user));
    NK_RETURN_IF_ERROR(PrintLink(link, *data, console, json));
  } else {
    NK_ASSIGN_OR_RETURN(const std::string password, ReadPassword());
    NK_RETURN_IF_ERROR(accounts.SetPassword(user, password));
  }
  if (!request.administrator) return absl::OkStatus();
  return accounts.ChangeUser(user.name, {.administrator = true}).status();
}

absl::Status RunCommand(const TokenRequest& request, Console& console, bool json) {
  using enum TokenRequest::Action;
  if (request.token_id.empty() == (request.action == kRevoke))
    return BadRequest("revoke needs the token's `token_id`, and the other actions take none.");
  const auto& [note, read_only, days] = request.options;
  if (request.action != kAdd && (!note.empty() || read_only || days))
    return BadRequest("`note`, `read_only` and `days` go with add.");
  NK_ASSIGN_OR_RETURN(const auto data, OpenAsOwner(request.folder, /*create=*/false));
  Accounts accounts(*data);
  NK_ASSIGN_OR_RETURN(const User user, accounts.FindUser(request.user));
  if (request.action == kRevoke) return accounts.RevokeToken(user, request.token_id);
  if (request.action == kList) {
    return PrintAll(accounts.ListTokens(user), {"id", "read-only", "created", "expires", "note"},
                    console, json);
  }
  NK_ASSIGN_OR_RETURN(const Token token, accounts.AddToken(user, request.options));
  return json ? PrintJson(token.figures(), console) : PrintSecret(token.secret, console);
}

absl::Status RunCommand(const BackupRequest& request, Console& console, bool json) {
  // Root stays root: it makes no file there, and the copy may go where only root can write.
  NK_ASSIGN_OR_RETURN(const auto data,
                      DataFolder::Open(request.folder, DataFolder::IfVacant::kFail));
  Workers workers(1);
  NK_ASSIGN_OR_RETURN(const Figures figures, BackUpServer(*data, request.copy, {workers, console}));
  return json ? PrintJson(figures, console) : console.Print(Describe(figures));
}

}  // namespace nearkin::server
