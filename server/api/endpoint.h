// The table of all that can be asked. It decides who may ask, how a request is read and where it
// runs, and the OpenAPI description is written from it.
//
// To add an endpoint, write a handler and an entry beside it, in one of the *_endpoints.cc files.
// tests/e2e/test_serve_access.py then fails until it is told who may call it.
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/fields.h"

namespace nearkin::server {

class Call;

// Each includes those above it. What belongs to a user is looked up under the caller's name, so
// nobody reaches another's.
enum class Access { kAnyone, kReader, kWriter, kAdministrator };

// The threads that a handler runs on. They are apart so that one kind of work cannot hold up
// another.
enum class Lane {
  kDisk,      // Waits briefly for the disk or the database.
  kSearch,    // Searches that are not quick.
  kBulk,      // Waits for a task, or copies a whole index.
  kPassword,  // Hashes a password.
};

// A member of a JSON body that the handler reads itself, unlike an option.
struct Member {
  std::string_view name;
  std::string_view schema;  // "Text" for a string, or else an array's name in schemas.json.
  bool required = true;
};

// A field of a multipart body that takes files.
struct FileField {
  std::string_view name;
  bool required = false;
  bool repeated = true;
};

struct Action {
  // Shows the options, which come from the query string, a form's parts and a JSON body alike.
  std::function<void(absl::FunctionRef<void(const Fields&)>)> describe;
  // Unless it fails, it has replied, or has arranged to.
  std::function<absl::Status(Call&)> run;
};

struct Endpoint {
  enum class Body { kNone, kJson, kDocument };

  // Whether options may stand in the query string. A password never can.
  bool takes_parameters() const { return body != Body::kJson || !files.empty(); }

  std::string_view method;
  std::string_view path;  // {id} takes the rest of the path, and any other {name} one segment.
  std::string_view name;
  std::string_view summary;
  Access access = Access::kAdministrator;
  Action action;

  Lane lane = Lane::kDisk;
  Lane upload_lane = Lane::kBulk;  // In its place, if the body is not JSON.
  bool quick = false;              // A small request is tried on the event loop first.
  bool stores = false;             // Refused when the disk is nearly full.
  bool logged = false;             // Even when it succeeds.
  // Can refuse a request before its upload is sent. It runs on the event loop.
  absl::Status (*admit)(Call&) = nullptr;

  Body body = Body::kNone;
  std::vector<Member> members;
  // If there are any, the body may be multipart. If the first is repeated, it may be JSON Lines.
  std::vector<FileField> files;

  int status = 200;
  std::string_view result;  // A name in schemas.json, or else a media type.
};

// A GET that any user may ask for.
inline Endpoint Reading(std::string_view path, std::string_view name, std::string_view summary,
                        Action action, std::string_view result) {
  return {.method = "GET",
          .path = path,
          .name = name,
          .summary = summary,
          .access = Access::kReader,
          .action = std::move(action),
          .result = result};
}

// A request that changes something, with a JSON body unless it is a DELETE.
inline Endpoint Changing(std::string_view method, std::string_view path, std::string_view name,
                         std::string_view summary, Action action, std::string_view result,
                         int status = 200) {
  return {.method = method,
          .path = path,
          .name = name,
          .summary = summary,
          .access = Access::kWriter,
          .action = std::move(action),
          .body = method == "DELETE" ? Endpoint::Body::kNone : Endpoint::Body::kJson,
          .status = status,
          .result = result};
}

const std::vector<Endpoint>& Endpoints();
std::vector<Endpoint> IndexEndpoints();
std::vector<Endpoint> DocumentEndpoints();
std::vector<Endpoint> QueryEndpoints();
std::vector<Endpoint> CheckEndpoints();
std::vector<Endpoint> CourseEndpoints();
std::vector<Endpoint> AssignmentEndpoints();
std::vector<Endpoint> ResultEndpoints();
std::vector<Endpoint> ErasureEndpoints();
std::vector<Endpoint> SchoolEndpoints();
std::vector<Endpoint> AccountEndpoints();
std::vector<Endpoint> UserEndpoints();
std::vector<Endpoint> PageEndpoints();

std::string DescribeAsOpenApi(const std::vector<Endpoint>& endpoints);

}  // namespace nearkin::server
