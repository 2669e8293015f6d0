#include "server/http/connection.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <charconv>

#include "indexer/input/streams/names.h"

namespace nearkin::server {
namespace {

// A refused body of this size is read to its end, which keeps the connection usable. Nor does it
// count as large.
constexpr uint64_t kSmallBodyBytes = 64 << 10;
constexpr size_t kPieceBytes = 256 << 10;
constexpr std::chrono::seconds kPatienceWithSurplus(2);
// Room after a body for parsers that read ahead.
constexpr size_t kPadding = 64;
constexpr uint64_t kUnknownLength = ~uint64_t{0};

Clock::duration TimeToSend(uint64_t bytes) {
  return std::chrono::milliseconds(bytes * 1000 / Connection::kLeastBytesASecond);
}

MHD_Result AddValue(void* target, MHD_ValueKind kind, const char* key, size_t key_size,
                    const char* value, size_t value_size) {
  Request& request = *static_cast<Request*>(target);
  const std::string_view name(key, key_size), text(value, value_size);
  if (kind == MHD_HEADER_KIND) {
    request.headers.emplace_back(name, text);
  } else if (!name.empty()) {
    request.parameters.emplace_back(PercentDecode(name), PercentDecode(text));
  }
  return MHD_YES;
}

// Where a proxy could take a request for another than we do.
bool IsAmbiguous(const Request& request) {
  const auto count = [&](std::string_view name) {
    return std::ranges::count_if(
        request.headers, [&](const auto& header) { return EqualIgnoringCase(header.first, name); });
  };
  const auto codings = count("Transfer-Encoding");
  return count("Host") != 1 || count("Authorization") > 1 ||
         count("Content-Length") + codings > 1 ||
         (codings > 0 && !EqualIgnoringCase(request.Header("Transfer-Encoding"), "chunked"));
}

}  // namespace

Connection::Connection(MHD_Connection* handle, Traffic& traffic, bool surplus,
                       std::function<void()> resume)
    : handle_(handle),
      traffic_(traffic),
      surplus_(surplus),
      resume_(std::move(resume)),
      socket_(MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd),
      deadline_(Clock::now() + (surplus ? kPatienceWithSurplus : traffic.patience)) {
  const sockaddr* address =
      MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  char peer[NI_MAXHOST] = "";
  getnameinfo(address, size, peer, sizeof peer, nullptr, 0, NI_NUMERICHOST);
  peer_ = peer;
  if (!surplus_) ++traffic_.connections;
}

Connection::~Connection() {
  OnCompleted();
  if (!surplus_ && !closed_) --traffic_.connections;
}

bool Connection::OnHead(std::shared_ptr<Exchange> exchange, const char* method, const char* path) {
  exchange_ = std::move(exchange);
  Request& request = exchange_->request;
  request.method = method;
  request.path = path;
  request.peer = peer_;
  request.headers.reserve(8);
  MHD_get_connection_values_n(handle_, MHD_HEADER_KIND, AddValue, &request);
  MHD_get_connection_values_n(handle_, MHD_GET_ARGUMENT_KIND, AddValue, &request);
  deadline_ = Clock::now() + traffic_.patience;

  uint64_t length = 0;
  response_ = Admit(length);
  if (!response_) {
    if (length <= kSmallBodyBytes) request.body.reserve(length + kPadding);
    return true;
  }
  if (length <= kSmallBodyBytes && request.Header("Expect").empty()) return true;
  refused_early_ = true;
  return Send();
}

std::optional<Response> Connection::Admit(uint64_t& length) {
  Request& request = exchange_->request;
  const std::string_view digits = request.Header("Content-Length");
  std::from_chars(digits.data(), digits.data() + digits.size(), length);
  const bool ambiguous = IsAmbiguous(request);
  if (ambiguous || !request.Header("Transfer-Encoding").empty()) length = kUnknownLength;
  request.has_body = length > 0;
  if (ambiguous) {
    return exchange_->Refuse(400,
                             "send one Host header, and either one Content-Length or "
                             "Transfer-Encoding: chunked.");
  }
  if (surplus_) {
    return exchange_->Refuse(
        503, fmt::format("the server is at its limit of {} connections. Try again later.",
                         traffic_.most_connections));
  }
  std::variant<Intake, Response> verdict = exchange_->Admit();
  if (Response* refusal = std::get_if<Response>(&verdict)) return std::move(*refusal);
  intake_ = std::get<Intake>(verdict);
  known_user_ |= intake_.known_user;
  if (length != kUnknownLength && length > intake_.most_bytes) return TooLarge();
  return std::nullopt;
}

Response Connection::TooLarge() {
  return exchange_->Refuse(
      413, fmt::format("the body is over this request's limit of {} bytes. Send it in parts.",
                       intake_.most_bytes));
}

bool Connection::OnBody(const char* bytes, size_t& size) {
  if (std::exchange(suspended_, false)) deadline_ = Clock::now() + traffic_.patience;
  // The bytes are left untaken while suspended, or libmicrohttpd would go on to the next chunk.
  if (!response_ && intake_.in_pieces && exchange_->request.body.size() >= kPieceBytes &&
      !Run(&Exchange::TakePiece)) {
    return true;
  }
  // It cannot send a response in the middle of a body. So the rest of a refused one is thrown
  // away, and must come by the deadline that it has now.
  if (!response_) {
    deadline_ = std::min(deadline_ + TimeToSend(size), Clock::now() + traffic_.patience);
    response_ = Gather({bytes, size});
  }
  size = 0;
  return true;
}

std::optional<Response> Connection::Gather(std::string_view bytes) {
  received_ += bytes.size();
  if (received_ > intake_.most_bytes) return TooLarge();
  if (!intake_.in_pieces && received_ > kSmallBodyBytes) {
    gathered_ += bytes.size();
    if ((traffic_.gathered_bytes += bytes.size()) > kMostGatheredBytes) {
      traffic_.gathered_bytes -= std::exchange(gathered_, 0);
      std::string().swap(exchange_->request.body);
      return exchange_->Refuse(503, "too many large requests are under way. Try again later.");
    }
  }
  exchange_->request.body += bytes;
  return std::nullopt;
}

bool Connection::OnEnd() {
  suspended_ = false;
  if (!response_) {
    std::string& body = exchange_->request.body;
    body.reserve(body.size() + kPadding);
    if (!Run(&Exchange::Answer)) return true;
  }
  return Send();
}

bool Connection::Run(void (Exchange::*step)(Exchange::Done)) {
  step_ = Step::kRunning;
  (*exchange_.*step)([this](std::optional<Response> response) {
    response_ = std::move(response);
    if (step_.exchange(Step::kDone) == Step::kSuspended) resume_();
  });
  if (step_ == Step::kDone) return true;
  suspended_ = true;
  MHD_suspend_connection(handle_);
  if (step_.exchange(Step::kSuspended) == Step::kDone) resume_();
  return false;
}

bool Connection::Send() {
  uint64_t size = 0;
  MHD_Response* made = MakeResponse(size);
  if (made == nullptr) return false;
  MHD_add_response_header(made, "Content-Type", response_->type.data());
  MHD_add_response_header(made, "Cache-Control", "no-store");
  MHD_add_response_header(made, "X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : response_->headers)
    MHD_add_response_header(made, name, value.c_str());
  if (surplus_ || refused_early_ || traffic_.closing)
    MHD_add_response_header(made, "Connection", "close");
  deadline_ = Clock::now() + traffic_.patience + TimeToSend(size);
  const MHD_Result queued = MHD_queue_response(handle_, response_->status, made);
  MHD_destroy_response(made);
  return queued == MHD_YES;
}

MHD_Response* Connection::MakeResponse(uint64_t& size) {
  if (response_->continues) {
    const auto give = [](void* self, uint64_t, char* bytes, size_t room) {
      return static_cast<Connection*>(self)->GiveBody(bytes, room);
    };
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, kPieceBytes, give, this, nullptr);
  }
  if (const File& file = response_->file; file.is_open()) {
    size = file.Size().value_or(0);
    return MHD_create_response_from_fd64(size, fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0));
  }
  auto* body = new std::string(std::move(response_->body));
  size = body->size();
  return MHD_create_response_from_buffer_with_free_callback_cls(
      size, body->data(), [](void* owned) { delete static_cast<std::string*>(owned); }, body);
}

ssize_t Connection::GiveBody(char* bytes, size_t room) {
  if (std::exchange(suspended_, false))
    deadline_ = std::max(deadline_, Clock::now() + traffic_.patience);
  while (response_ && given_ == response_->body.size()) {
    given_ = 0;
    if (!Run(&Exchange::Continue)) return 0;
  }
  if (!response_) return MHD_CONTENT_READER_END_OF_STREAM;
  if (response_->status != 200) return MHD_CONTENT_READER_END_WITH_ERROR;
  const size_t size = response_->body.copy(bytes, room, given_);
  given_ += size;
  deadline_ += TimeToSend(size);
  return static_cast<ssize_t>(size);
}

void Connection::OnCompleted() {
  if (gathered_ > 0) traffic_.gathered_bytes -= std::exchange(gathered_, 0);
  exchange_ = nullptr;
  response_.reset();
  received_ = 0;
  given_ = 0;
  suspended_ = false;
  deadline_ = Clock::now() + traffic_.patience;
}

void Connection::CheckDeadline(Clock::time_point now) {
  if (!suspended_ && now > deadline_) Close();
}

void Connection::Close() {
  if (std::exchange(closed_, true)) return;
  shutdown(socket_, SHUT_RDWR);
  if (!surplus_) --traffic_.connections;
}

}  // namespace nearkin::server
