// Accepts connections, and deals them out to the event loops.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/http/event_loop.h"

namespace nearkin::server {

// An IP address and a port.
class SocketAddress {
 public:
  // Takes "localhost" too, and looks up no other name.
  static absl::StatusOr<SocketAddress> Parse(const std::string& host, int port);

  bool is_loopback() const;
  bool is_any() const { return host() == "0.0.0.0" || host() == "[::]"; }
  std::string host() const;  // As in a URL: "127.0.0.1" or "[::1]".
  int port() const;

 private:
  friend class Listener;

  sockaddr_storage address_{};
  socklen_t size_ = sizeof address_;
};

class Listener {
 public:
  // `traffic` must outlive it.
  Listener(Traffic& traffic, TlsIdentity tls) : traffic_(traffic), tls_(std::move(tls)) {}

  // Gives the address with its port, which the system chooses if it is 0.
  absl::StatusOr<SocketAddress> Listen(SocketAddress address);
  absl::Status AddLoop(Receptionist receptionist);

  // Returns once `stop` can be read, and listens no more.
  void AcceptUntil(const File& stop);
  // Waits for the requests under way, at most so long. Gives whether they have all ended.
  bool Drain(Clock::duration patience);
  void CloseConnections();

 private:
  void AcceptWaiting();

  Traffic& traffic_;
  const TlsIdentity tls_;
  File socket_;
  std::vector<std::unique_ptr<EventLoop>> loops_;
  size_t accepted_ = 0;
};

}  // namespace nearkin::server
