// A thread that serves its share of the connections with libmicrohttpd.
//
// The library runs in its external mode, on sockets that it is handed. Its own thread pool would
// spread connections unevenly, leave those over the limit waiting without an answer, and give a
// client that sends a byte now and then all the time in the world.
#pragma once

#include <sys/socket.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/http/connection.h"

struct MHD_Daemon;

namespace nearkin::server {

// In PEM. Both are empty for plain HTTP.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

struct AcceptedSocket {
  int descriptor = -1;
  sockaddr_storage address{};
  socklen_t address_size = sizeof address;
};

class EventLoop {
 public:
  // `traffic` and `tls` must outlive it.
  static absl::StatusOr<std::unique_ptr<EventLoop>> Start(Traffic& traffic, const TlsIdentity& tls,
                                                          Receptionist receptionist);
  ~EventLoop();

  void Adopt(const AcceptedSocket& socket);
  // Once Traffic::closing is set, the loop ends with its last request. This cuts the clients off.
  void CloseConnections() { close_all_ = true; }
  bool has_ended() const { return ended_; }

 private:
  struct Callbacks;
  // A socket whose client was refused and may still be sending. To close it now would reset the
  // connection, and the client might never see why.
  struct Lingering {
    File socket;
    Clock::time_point until;
  };

  EventLoop(Traffic& traffic, Receptionist receptionist)
      : traffic_(traffic), receptionist_(std::move(receptionist)) {}

  void Run();
  void Wait();
  void Wake();
  void Resume(MHD_Connection* handle);
  void TakeMail();
  void Welcome(MHD_Connection* handle);
  void CheckDeadlines(Clock::time_point now);

  Traffic& traffic_;
  const Receptionist receptionist_;
  MHD_Daemon* daemon_ = nullptr;
  std::string last_complaint_;  // The library's, while it starts.
  std::unordered_map<MHD_Connection*, Connection> connections_;
  std::vector<Lingering> lingering_;
  Clock::time_point closing_since_ = Clock::now();

  File wake_reader_;
  File wake_writer_;
  std::mutex mail_mutex_;  // Guards what other threads leave for the loop.
  std::vector<AcceptedSocket> arrivals_;
  std::vector<MHD_Connection*> resumed_;
  std::atomic<bool> close_all_ = false;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

// Two connected sockets, which children do not inherit.
absl::Status MakeSocketPair(File& one, File& other, bool blocking);

}  // namespace nearkin::server
