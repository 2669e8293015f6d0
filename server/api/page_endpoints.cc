// What a browser loads: the files of server/app and report/assets, as one folder. They are the same
// for everyone, and hold no user's data.
#include "report/page.h"
#include "server/api/app_files.h"
#include "server/api/call.h"

namespace nearkin::server {
namespace {

constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::string_view Content(std::string_view name) {
  return AppFile(name).empty() ? Asset(name) : AppFile(name);
}

absl::Status ReplyWithAsset(Call& call, std::string_view name, std::string_view type) {
  return call.Reply({.type = type,
                     .body = std::string(Content(name)),
                     .headers = {{"Content-Security-Policy", std::string(kPolicy)},
                                 {"Referrer-Policy", "same-origin"}}});
}

absl::Status ShowFront(Call& call, NoOptions&) {
  return ReplyWithAsset(call, "app.html", "text/html; charset=utf-8");
}

absl::Status ShowAsset(Call& call, NoOptions&) {
  constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  const std::string& name = call.subject();
  for (const auto& [ending, type] : kTypes) {
    if (name.ends_with(ending) && !Content(name).empty()) return ReplyWithAsset(call, name, type);
  }
  return Missing("there is no such file.");
}

}  // namespace

std::vector<Endpoint> PageEndpoints() {
  return {{.method = "GET",
           .path = "/",
           .name = "front_page",
           .summary = "The page for a browser",
           .access = Access::kAnyone,
           .action = Handler(ShowFront),
           .quick = true,
           .result = "text/html"},
          {.method = "GET",
           .path = "/assets/{file}",
           .name = "asset",
           .summary = "A script, style sheet or picture of that page",
           .access = Access::kAnyone,
           .action = Handler(ShowAsset),
           .quick = true,
           .result = "*/*"}};
}

}  // namespace nearkin::server
