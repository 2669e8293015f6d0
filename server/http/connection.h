// A client's connection: feeds each request from libmicrohttpd to an Exchange, within the limits.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/exchange.h"

struct MHD_Connection;
struct MHD_Response;

namespace nearkin::server {

using Clock = std::chrono::steady_clock;

// What all connections have in common.
struct Traffic {
  // A client has this long to send a request's head, and may pause this long in its body.
  std::chrono::seconds patience{};
  int most_connections = 0;

  std::atomic<int> connections = 0;
  std::atomic<uint64_t> gathered_bytes = 0;  // Of large bodies in memory.
  std::atomic<bool> closing = false;
};

// For its event loop's thread alone.
class Connection {
 public:
  // Over a whole body, in either direction.
  static constexpr uint64_t kLeastBytesASecond = 1000;
  static constexpr uint64_t kMostGatheredBytes = 256 << 20;

  // One that is `surplus` is only told that there are too many. `resume` is called from any
  // thread, when the event loop is to take the suspended connection up again.
  Connection(MHD_Connection* handle, Traffic& traffic, bool surplus, std::function<void()> resume);
  Connection(const Connection&) = delete;
  ~Connection();

  // The steps of a request. False closes the connection.
  bool has_request() const { return exchange_ != nullptr; }
  bool OnHead(std::shared_ptr<Exchange> exchange, const char* method, const char* path);
  // Sets `size` to 0 if it has taken the bytes.
  bool OnBody(const char* bytes, size_t& size);
  bool OnEnd();
  void OnCompleted();

  // Closes it if the client has been too slow by `now`.
  void CheckDeadline(Clock::time_point now);
  // Has the event loop find the connection closed.
  void Close();
  bool is_idle_stranger() const { return !known_user_ && !has_request() && !closed_ && !surplus_; }
  Clock::time_point idle_since() const { return deadline_ - traffic_.patience; }

  int socket() const { return socket_; }
  // Whether the client was answered while it may still be sending.
  bool refused_early() const { return refused_early_; }

 private:
  enum class Step { kRunning, kSuspended, kDone };

  std::optional<Response> Admit(uint64_t& length);
  std::optional<Response> Gather(std::string_view bytes);
  Response TooLarge();
  // Runs one of the exchange's steps. False if the connection is suspended until that is done.
  bool Run(void (Exchange::*step)(Exchange::Done));
  bool Send();
  MHD_Response* MakeResponse(uint64_t& size);
  // For a body that continues. Gives what libmicrohttpd's reader of content must.
  ssize_t GiveBody(char* bytes, size_t room);

  MHD_Connection* const handle_;
  Traffic& traffic_;
  const bool surplus_;
  const std::function<void()> resume_;
  int socket_;
  std::string peer_;
  Clock::time_point deadline_;
  bool known_user_ = false;
  bool refused_early_ = false;
  bool closed_ = false;

  // Of the current request.
  std::shared_ptr<Exchange> exchange_;
  Intake intake_;
  uint64_t received_ = 0;
  uint64_t gathered_ = 0;  // Its share of Traffic::gathered_bytes.
  size_t given_ = 0;       // Of the part of a body that is in `response_`.
  bool suspended_ = false;
  std::atomic<Step> step_ = Step::kDone;
  std::optional<Response> response_;  // Set by a step's thread before `step_` is kDone.
};

}  // namespace nearkin::server
