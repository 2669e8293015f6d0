// One request and its response, as the HTTP layer and the code above it see them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "storage/files/file.h"

namespace nearkin::server {

// Its views last until the response is given.
struct Request {
  // `name` is in any case. Empty if there is none; of several, the last.
  std::string_view Header(std::string_view name) const;

  std::string_view method;
  std::string_view path;                                        // With its %XX escapes.
  std::vector<std::pair<std::string, std::string>> parameters;  // The query string's, decoded.
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  std::string_view peer;  // The client's IP address.
  bool has_body = false;
  std::string body;
};

struct Response {
  using Header = std::pair<const char*, std::string>;

  int status = 200;
  std::string_view type = "application/json";  // A literal.
  std::string body;
  File file;  // If it is open, it is the body.
  std::vector<Header> headers;
  bool continues = false;  // `body` is only the start. Exchange::Continue() gives the rest.
};

// How a request's body is to be read.
struct Intake {
  uint64_t most_bytes = 0;
  bool in_pieces = false;   // Otherwise it is gathered in memory.
  bool known_user = false;  // The connection is then never closed to make room for another.
};

// Every call comes from an event loop, and must not wait for anything.
class Exchange {
 public:
  // To be called once, at once or later, from any thread.
  using Done = std::function<void(std::optional<Response>)>;

  virtual ~Exchange() = default;

  // Looks at the head. A response refuses the request.
  virtual std::variant<Intake, Response> Admit() = 0;
  // Empties `request.body`, of which more is to come. A response refuses the rest.
  virtual void TakePiece(Done done) = 0;
  // `request.body` is the body, or its last piece.
  virtual void Answer(Done done) = 0;
  // Gives the next part of a body that continues, or nothing at its end. A status other than 200
  // breaks the connection, so that the client does not take what it has for the whole.
  virtual void Continue(Done done) = 0;
  // Words a refusal by the HTTP layer.
  virtual Response Refuse(int status, std::string_view message) = 0;

  Request request;
};

// Starts an exchange. Each event loop has its own, so it may keep state without locks.
using Receptionist = std::function<std::shared_ptr<Exchange>()>;

// Undoes %XX. Anything else stays as it is.
std::string PercentDecode(std::string_view text);

// The value of `name` in a header such as `form-data; name="essay"`.
std::optional<std::string> HeaderParameter(std::string_view header, std::string_view name);
// What comes before the parameters, in lower case.
std::string HeaderValue(std::string_view header);

}  // namespace nearkin::server
