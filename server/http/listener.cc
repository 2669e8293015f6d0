#include "server/http/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>

namespace nearkin::server {

absl::StatusOr<SocketAddress> SocketAddress::Parse(const std::string& host, int port) {
  const addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host == "localhost" ? "127.0.0.1" : host.c_str(), std::to_string(port).c_str(),
                  &hints, &found) != 0) {
    return BadRequest(
        "`host`: {} is not an IP address. Give one such as 0.0.0.0, and the server's name as "
        "`domain`.",
        host);
  }
  SocketAddress parsed;
  parsed.size_ = found->ai_addrlen;
  std::memcpy(&parsed.address_, found->ai_addr, parsed.size_);
  freeaddrinfo(found);
  return parsed;
}

bool SocketAddress::is_loopback() const { return host().starts_with("127.") || host() == "[::1]"; }

std::string SocketAddress::host() const {
  char text[NI_MAXHOST] = "";
  getnameinfo(reinterpret_cast<const sockaddr*>(&address_), size_, text, sizeof text, nullptr, 0,
              NI_NUMERICHOST);
  return address_.ss_family == AF_INET6 ? fmt::format("[{}]", text) : text;
}

int SocketAddress::port() const {
  return ntohs(address_.ss_family == AF_INET6
                   ? reinterpret_cast<const sockaddr_in6*>(&address_)->sin6_port
                   : reinterpret_cast<const sockaddr_in*>(&address_)->sin_port);
}

absl::StatusOr<SocketAddress> Listener::Listen(SocketAddress address) {
  const std::string name = fmt::format("{}:{}", address.host(), address.port());
  socket_ =
      File(socket(address.address_.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), name);
  auto* raw = reinterpret_cast<sockaddr*>(&address.address_);
  const int descriptor = socket_.descriptor(), yes = 1;
  if (descriptor >= 0 && setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
      bind(descriptor, raw, address.size_) == 0 && listen(descriptor, SOMAXCONN) == 0 &&
      getsockname(descriptor, raw, &address.size_) == 0) {
    return address;
  }
  if (errno == EADDRINUSE) return Busy("{}: another program listens there. Choose a `port`.", name);
  return SystemError(name, "listen", errno);
}

absl::Status Listener::AddLoop(Receptionist receptionist) {
  NK_ASSIGN_OR_RETURN(auto loop, EventLoop::Start(traffic_, tls_, std::move(receptionist)));
  loops_.push_back(std::move(loop));
  return absl::OkStatus();
}

void Listener::AcceptUntil(const File& stop) {
  pollfd watched[] = {{stop.descriptor(), POLLIN, 0}, {socket_.descriptor(), POLLIN, 0}};
  while (watched[0].revents == 0) {
    poll(watched, std::size(watched), -1);
    AcceptWaiting();
  }
  socket_ = File();
  traffic_.closing = true;
}

void Listener::AcceptWaiting() {
  // A flood must not keep the caller from its `stop`.
  for (int i = 0; i < SOMAXCONN; ++i) {
    AcceptedSocket accepted;
    accepted.descriptor =
        accept4(socket_.descriptor(), reinterpret_cast<sockaddr*>(&accepted.address),
                &accepted.address_size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (accepted.descriptor < 0) break;
    loops_[accepted_++ % loops_.size()]->Adopt(accepted);
  }
  // The connection stays queued, so without a pause the caller would spin.
  if (errno == EMFILE || errno == ENFILE)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

bool Listener::Drain(Clock::duration patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  while (!std::ranges::all_of(loops_, &EventLoop::has_ended)) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

void Listener::CloseConnections() {
  for (const auto& loop : loops_) loop->CloseConnections();
}

}  // namespace nearkin::server
