#include "server/http/event_loop.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "indexer/input/streams/names.h"

namespace nearkin::server {
namespace {

constexpr std::chrono::milliseconds kCheckEvery(100);
// When the server closes, an idle client may have a request on its way.
constexpr std::chrono::milliseconds kLastChance(200);
constexpr std::chrono::seconds kLinger(5);
constexpr size_t kMostLingering = 64;
// Holds a request's head, and then the body a part at a time. It is zeroed for each request.
constexpr size_t kConnectionBytes = 32 << 10;

}  // namespace

struct EventLoop::Callbacks {
  static void OnConnection(void* self, MHD_Connection* handle, void**,
                           MHD_ConnectionNotificationCode code) {
    EventLoop& loop = *static_cast<EventLoop*>(self);
    if (code == MHD_CONNECTION_NOTIFY_STARTED) return loop.Welcome(handle);
    const Connection& connection = loop.connections_.at(handle);
    if (connection.refused_early() && loop.lingering_.size() < kMostLingering) {
      loop.lingering_.push_back(
          {File(fcntl(connection.socket(), F_DUPFD_CLOEXEC, 0), ""), Clock::now() + kLinger});
    }
    loop.connections_.erase(handle);
  }

  static MHD_Result OnRequest(void* self, MHD_Connection* handle, const char* path,
                              const char* method, const char*, const char* bytes, size_t* size,
                              void** state) {
    EventLoop& loop = *static_cast<EventLoop*>(self);
    auto* connection = static_cast<Connection*>(*state);
    try {
      if (connection != nullptr)
        return (*size > 0 ? connection->OnBody(bytes, *size) : connection->OnEnd()) ? MHD_YES
                                                                                    : MHD_NO;
      *state = connection = &loop.connections_.at(handle);
      return connection->OnHead(loop.receptionist_(), method, path) ? MHD_YES : MHD_NO;
    } catch (const std::bad_alloc&) {
      return MHD_NO;
    }
  }

  static void OnCompleted(void*, MHD_Connection*, void** state, MHD_RequestTerminationCode) {
    if (*state != nullptr) static_cast<Connection*>(*state)->OnCompleted();
  }

  // Escapes are undone only after the path is split, since an id may hold %2F.
  static size_t KeepEscapes(void*, MHD_Connection*, char* text) { return std::strlen(text); }

  // The library's messages quote what clients send, so only those of its start are ever shown.
  static void OnComplaint(void* self, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    std::string& last = static_cast<EventLoop*>(self)->last_complaint_;
    if (last.empty()) last = Trim(text.data());
  }
};

absl::StatusOr<std::unique_ptr<EventLoop>> EventLoop::Start(Traffic& traffic,
                                                            const TlsIdentity& tls,
                                                            Receptionist receptionist) {
  std::unique_ptr<EventLoop> loop(new EventLoop(traffic, std::move(receptionist)));
  NK_RETURN_IF_ERROR(MakeSocketPair(loop->wake_reader_, loop->wake_writer_, /*blocking=*/false));
  unsigned flags =
      MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG;
  std::vector<MHD_OptionItem> options = {
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, kConnectionBytes, nullptr},
      // Room for those that are told that there is none.
      {MHD_OPTION_CONNECTION_LIMIT, 2 * intptr_t{traffic.most_connections} + 16, nullptr},
      {MHD_OPTION_CONNECTION_TIMEOUT, traffic.patience.count(), nullptr},
      {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, nullptr}};
  if (!tls.certificate.empty()) {
    flags |= MHD_USE_TLS;
    const auto add = [&](MHD_OPTION option, const char* text) {
      options.push_back({option, 0, const_cast<char*>(text)});
    };
    add(MHD_OPTION_HTTPS_MEM_CERT, tls.certificate.c_str());
    add(MHD_OPTION_HTTPS_MEM_KEY, tls.key.c_str());
    add(MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1");
  }
  options.push_back({MHD_OPTION_END, 0, nullptr});
  loop->daemon_ =
      MHD_start_daemon(flags, 0, nullptr, nullptr, Callbacks::OnRequest, loop.get(),       //
                       MHD_OPTION_EXTERNAL_LOGGER, Callbacks::OnComplaint, loop.get(),     //
                       MHD_OPTION_NOTIFY_CONNECTION, Callbacks::OnConnection, loop.get(),  //
                       MHD_OPTION_NOTIFY_COMPLETED, Callbacks::OnCompleted, nullptr,       //
                       MHD_OPTION_UNESCAPE_CALLBACK, Callbacks::KeepEscapes, nullptr,      //
                       MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END);
  if (loop->daemon_ == nullptr) {
    if (tls.certificate.empty()) return Busy("cannot start serving: {}", loop->last_complaint_);
    return BadInput("`tls_certificate` and `tls_key` must be a pair, in PEM with no password. {}",
                    loop->last_complaint_);
  }
  loop->thread_ = std::thread(&EventLoop::Run, loop.get());
  return loop;
}

EventLoop::~EventLoop() {
  traffic_.closing = true;
  if (thread_.joinable()) thread_.join();
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

void EventLoop::Adopt(const AcceptedSocket& socket) {
  const std::lock_guard lock(mail_mutex_);
  Wake();
  arrivals_.push_back(socket);
}

// In its external mode, the library would not wake the loop for that.
void EventLoop::Resume(MHD_Connection* handle) {
  const std::lock_guard lock(mail_mutex_);
  Wake();
  resumed_.push_back(handle);
}

// The caller holds the mutex, and is about to leave mail.
void EventLoop::Wake() {
  if (arrivals_.empty() && resumed_.empty()) wake_writer_.Write("!").IgnoreError();
}

void EventLoop::Run() {
  Clock::time_point next_check;
  for (bool last = false; !last || !connections_.empty();) {
    last = traffic_.closing;  // Nothing arrives after that.
    if (last) TakeMail();
    Wait();
    MHD_run(daemon_);
    if (const Clock::time_point now = Clock::now(); now >= next_check) {
      CheckDeadlines(now);
      next_check = now + kCheckEvery;
    }
  }
  ended_ = true;
}

void EventLoop::Wait() {
  std::array<pollfd, 2 + kMostLingering> watched;
  watched[0] = {MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0};
  watched[1] = {wake_reader_.descriptor(), POLLIN, 0};
  for (size_t i = 0; i < lingering_.size(); ++i)
    watched[2 + i] = {lingering_[i].socket.descriptor(), POLLIN, 0};
  MHD_UNSIGNED_LONG_LONG due = kCheckEvery.count();
  MHD_get_timeout(daemon_, &due);
  if (poll(watched.data(), 2 + lingering_.size(), std::min<uint64_t>(due, kCheckEvery.count())) <=
      0)
    return;

  std::array<char, 64 << 10> unwanted;
  for (size_t i = lingering_.size(); i-- > 0;) {
    if (watched[2 + i].revents != 0 &&
        read(watched[2 + i].fd, unwanted.data(), unwanted.size()) <= 0)
      lingering_.erase(lingering_.begin() + i);
  }
  if (watched[1].revents != 0 && wake_reader_.ReadSome(unwanted).ok()) TakeMail();
}

void EventLoop::TakeMail() {
  std::unique_lock lock(mail_mutex_);
  const std::vector<MHD_Connection*> resumed = std::exchange(resumed_, {});
  const std::vector<AcceptedSocket> arrivals = std::exchange(arrivals_, {});
  lock.unlock();
  for (MHD_Connection* handle : resumed) MHD_resume_connection(handle);
  // The library closes a socket that it does not take.
  for (const auto& [descriptor, address, size] : arrivals)
    MHD_add_connection(daemon_, descriptor, reinterpret_cast<const sockaddr*>(&address), size);
}

void EventLoop::Welcome(MHD_Connection* handle) {
  bool surplus = traffic_.connections >= traffic_.most_connections;
  // Otherwise anyone could shut users out by opening connections and saying nothing.
  Connection* idlest = nullptr;
  for (auto each = connections_.begin(); surplus && each != connections_.end(); ++each) {
    Connection& other = each->second;
    if (other.is_idle_stranger() &&
        (idlest == nullptr || other.idle_since() < idlest->idle_since()))
      idlest = &other;
  }
  if (idlest != nullptr && Clock::now() - idlest->idle_since() > kLastChance) {
    idlest->Close();
    surplus = false;
  }
  connections_.try_emplace(handle, handle, traffic_, surplus, [this, handle] { Resume(handle); });
}

void EventLoop::CheckDeadlines(Clock::time_point now) {
  const bool closing = traffic_.closing;
  if (!closing) closing_since_ = now;
  for (auto& [handle, connection] : connections_) {
    connection.CheckDeadline(now);
    const bool unused = !connection.has_request() && now - closing_since_ > kLastChance;
    if (closing && (unused || close_all_)) connection.Close();
  }
  std::erase_if(lingering_, [&](const Lingering& each) { return now > each.until; });
}

absl::Status MakeSocketPair(File& one, File& other, bool blocking) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | (blocking ? 0 : SOCK_NONBLOCK), 0, ends) !=
      0)
    return Busy("{}", Message(SystemError("socket", "create", errno)));
  one = File(ends[0], "socket");
  other = File(ends[1], "socket");
  return absl::OkStatus();
}

}  // namespace nearkin::server
