// The commands of the server. A companion program runs them, and the others know only this much.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/fields.h"

namespace nearkin {

inline constexpr std::string_view kServerProgram = "nearkin-server";
inline constexpr std::string_view kServerMarkerName = "nearkin-server";

// Whether `path` is what `serve` calls DATA.
bool IsServerFolder(const std::string& path);

struct ServeRequest {
  static constexpr std::string_view kName = "serve";
  static constexpr std::string_view kPurpose =
      "Serve the application, and indexes and checks over HTTP";
  void Declare(Fields& fields);
  // Whether clients reach it by TLS.
  bool is_encrypted() const { return !tls_key.empty() || behind_proxy; }

  std::string folder;
  std::string host = "127.0.0.1";
  int port = 8420;
  std::vector<std::string> domains;
  std::string tls_certificate;
  std::string tls_key;
  bool behind_proxy = false;
  bool log_requests = false;

  int max_connections = 1000;
  int client_seconds = 30;
  uint64_t max_upload = uint64_t{8} << 30;
  uint64_t keep_free = uint64_t{128} << 20;
  int query_seconds = 30;
  int max_queued_jobs = 50;
  uint64_t job_memory = uint64_t{8} << 30;
  int job_seconds = 3600;
  int threads = 0;
};

struct UserRequest {
  enum class Action { kAdd, kList, kPassword, kLink, kRemove };
  static constexpr std::string_view kName = "user";
  static constexpr std::string_view kPurpose = "Manage the accounts of a server";
  void Declare(Fields& fields);

  std::optional<Action> action;
  std::string folder;
  std::string user;
  bool administrator = false;
  bool erase = false;
  std::string heir;
};

struct TokenOptions {
  void Declare(Fields& fields);

  std::string note;
  bool read_only = false;
  std::optional<int> days;
};

struct TokenRequest {
  enum class Action { kAdd, kList, kRevoke };
  static constexpr std::string_view kName = "token";
  static constexpr std::string_view kPurpose = "Manage the tokens of a server's user";
  void Declare(Fields& fields);

  std::optional<Action> action;
  std::string folder;
  std::string user;
  std::string token_id;
  TokenOptions options;
};

}  // namespace nearkin
