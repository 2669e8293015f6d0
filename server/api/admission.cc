// The first half of a Call: what is decided from a request's head, on the event loop.
#include <absl/strings/ascii.h>

#include <algorithm>

#include "indexer/input/streams/names.h"
#include "server/api/call.h"

namespace nearkin::server {
namespace {

// Of a request that needs no token.
constexpr uint64_t kMostStrangerBytes = 8 << 10;

bool Matches(std::string_view pattern, std::string_view path, std::vector<std::string>& subjects) {
  subjects.clear();
  for (size_t open; (open = pattern.find('{')) != pattern.npos;) {
    if (!path.starts_with(pattern.substr(0, open))) return false;
    path.remove_prefix(open);
    pattern.remove_prefix(open);
    const std::string_view subject = pattern == "{id}" ? path : path.substr(0, path.find('/'));
    if (subject.empty()) return false;
    subjects.push_back(PercentDecode(subject));
    path.remove_prefix(subject.size());
    pattern.remove_prefix(pattern.find('}') + 1);
  }
  return path == pattern;
}

std::string HostWithoutPort(std::string_view host) {
  std::string name(host.substr(0, host.find(':', host.starts_with('[') ? host.find(']') : 0)));
  absl::AsciiStrToLower(&name);
  return name;
}

// A proxy appends the address that it saw. What comes before that is the client's own word.
std::string ForwardedAddress(std::string_view header) {
  const std::string_view last = Trim(header.substr(header.rfind(',') + 1));
  const bool plain =
      last.size() < 64 && last.find_first_not_of("0123456789abcdefABCDEF.:") == last.npos;
  return plain ? std::string(last) : "";
}

// A browser adds its cookies to whatever another port of this host makes it send, too. It names
// the page's origin in all but a GET, and CheckHost() has compared that.
bool IsFromOwnPage(const Request& request) {
  const std::string_view site = request.Header("Sec-Fetch-Site");
  if (!site.empty() && site != "same-origin" && site != "none") return false;
  return request.method == "GET" || request.method == "HEAD" || !request.Header("Origin").empty();
}

}  // namespace

std::variant<Intake, Response> Call::Admit() {
  if (app.settings.behind_proxy) address_ = ForwardedAddress(request.Header("X-Forwarded-For"));
  if (address_.empty()) address_ = request.peer;

  const std::string_view method = request.method == "HEAD" ? "GET" : request.method;
  for (const Endpoint& endpoint : Endpoints()) {
    if (endpoint.method != method || !Matches(endpoint.path, request.path, subjects_)) continue;
    endpoint_ = &endpoint;
    break;
  }
  std::optional<Response> refusal = CheckHost();
  if (!refusal) refusal = CheckAccess();
  if (!refusal) refusal = ChooseBodyKind();
  if (refusal) return Record(*std::move(refusal));

  const bool uploads = body_kind_ != BodyKind::kJson;
  absl::Status room = uploads && endpoint_->admit ? endpoint_->admit(*this) : absl::OkStatus();
  if (uploads || endpoint_->stores) room.Update(CheckRoom());
  if (!room.ok()) return Record(Describe(room));
  if (uploads) return Intake{app.settings.max_upload, /*in_pieces=*/true, /*known_user=*/true};
  return Intake{caller_ ? kMostJsonBytes : kMostStrangerBytes, false, caller_ != nullptr};
}

// A page from elsewhere can point a name of its own at this address, or post a form to it.
std::optional<Response> Call::CheckHost() const {
  const std::string_view host = request.Header("Host"), origin = request.Header("Origin");
  if (std::ranges::count(app.hosts, HostWithoutPort(host)) == 0) {
    return Error(421,
                 "this server does not go by the name in the Host header. Whoever runs it can add "
                 "the name with --domain.");
  }
  if (!origin.empty() && !EqualIgnoringCase(origin.substr(origin.rfind('/') + 1), host))
    return Error(403, "requests from the pages of another site are refused.");
  return std::nullopt;
}

std::optional<Response> Call::CheckAccess() {
  if (endpoint_ != nullptr && endpoint_->access == Access::kAnyone) return std::nullopt;
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view given = request.Header("Authorization");
  std::string secret;
  if (given.empty()) {
    secret =
        HeaderParameter(fmt::format(";{}", request.Header("Cookie")), CookieName()).value_or("");
    if (!secret.empty() && !IsFromOwnPage(request))
      return Error(403, "the session's cookie counts only from this server's own pages.");
  } else if (EqualIgnoringCase(given.substr(0, kScheme.size()), kScheme)) {
    secret = Trim(given.substr(kScheme.size()));
  }
  const auto known = tokens_.Identify(secret);
  if (!known.ok()) return Describe(known.status());
  caller_ = *known;
  if (caller_ == nullptr) {
    return Error(401, secret.empty() ? "send a token, as Authorization: Bearer TOKEN."
                                     : "the token is wrong, has expired or has been revoked.");
  }
  if (given.empty() && Accounts::IsDueForRenewal(caller_->token)) {
    app.lane(Lane::kDisk).Post([&accounts = app.accounts, caller = caller_] {
      accounts.RenewSession(caller->token).IgnoreError();  // The next request tries again.
    });
  }
  if (endpoint_ == nullptr) {
    std::string methods;
    for (const Endpoint& other : Endpoints()) {
      if (Matches(other.path, request.path, subjects_))
        methods += fmt::format("{}{}", methods.empty() ? "" : ", ", other.method);
    }
    if (methods.empty()) return Error(404, "there is no such path. See /v1/openapi.json.");
    Response refusal = Error(405, fmt::format("this path takes {}.", methods));
    refusal.headers.emplace_back("Allow", methods);
    return refusal;
  }
  if (endpoint_->access >= Access::kWriter && caller_->token.read_only)
    return Error(403, "this token is read-only.");
  if (endpoint_->access == Access::kAdministrator && !user().administrator)
    return Error(403, "only an administrator may do this.");
  return std::nullopt;
}

std::optional<Response> Call::ChooseBodyKind() {
  if (!request.has_body) return std::nullopt;
  const std::string_view header = request.Header("Content-Type");
  const std::string type = HeaderValue(header);
  const std::vector<FileField>& files = endpoint_->files;
  const bool takes_lines = !files.empty() && files[0].repeated;
  if (takes_lines && (type == "application/x-ndjson" || type == "application/jsonl")) {
    body_kind_ = BodyKind::kLines;  // Their reader knows a compressed stream by its first bytes.
    return std::nullopt;
  }
  if (const std::string coding = HeaderValue(request.Header("Content-Encoding"));
      !coding.empty() && coding != "identity") {
    return Error(415, "only JSON Lines may have a Content-Encoding. Send this uncompressed.");
  }
  // curl -d says that it sends a form, whatever it sends.
  if (type == "application/json" || type.empty() || type == "application/x-www-form-urlencoded")
    return std::nullopt;
  if (files.empty() || type != "multipart/form-data") {
    return Error(415, fmt::format("the Content-Type must be application/json{}{}.",
                                  takes_lines ? ", application/x-ndjson" : "",
                                  files.empty() ? "" : " or multipart/form-data"));
  }
  body_kind_ = BodyKind::kMultipart;
  boundary_ = HeaderParameter(header, "boundary").value_or("");
  constexpr size_t kLongestBoundary = 200;
  if (boundary_.empty() || boundary_.size() > kLongestBoundary)
    return Error(400, "the Content-Type names no boundary for the parts.");
  return std::nullopt;
}

// With the prefix, a browser lets no other host of the domain set it.
std::string_view Call::CookieName() const {
  return app.settings.is_encrypted() ? "__Host-nearkin" : "nearkin";
}

Response::Header Call::SessionCookie(std::string_view secret) const {
  return {"Set-Cookie", fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict{}{}", CookieName(),
                                    secret, app.settings.is_encrypted() ? "; Secure" : "",
                                    secret.empty() ? "; Max-Age=0" : "")};
}

// The room that is kept lets tokens be revoked and things be deleted.
absl::Status Call::CheckRoom() const {
  if (app.data.FreeBytes() >= app.settings.keep_free) return absl::OkStatus();
  return absl::ResourceExhaustedError("the disk has less room than --keep-free.");
}

absl::Status RequireIndex(Call& call) {
  return call.app.indexes.PathOf(call.user(), call.subject()).status();
}

}  // namespace nearkin::server
