// The life of a server: start, serve, and stop in order.
#include <absl/cleanup/cleanup.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <future>

#include "core/base/arena.h"
#include "core/platform/companion.h"
#include "core/platform/machine.h"
#include "server/api/call.h"
#include "server/commands.h"
#include "server/http/listener.h"

namespace nearkin::server {
namespace {

// After a signal. Together they are less than the 90 s that systemd allows.
constexpr std::chrono::seconds kTimeToFinish(60);
constexpr std::chrono::seconds kTimeToGiveUp(2);
constexpr std::chrono::seconds kTidyEvery(5);
constexpr std::chrono::minutes kIndexIdle(10);

std::atomic<int> stop_descriptor = -1;  // A signal handler can reach nothing but globals.

// Gives a file that can be read once a signal has come. A second one ends the program.
absl::Status CatchStopSignals(File& reader, File& writer) {
  NK_RETURN_IF_ERROR(MakeSocketPair(reader, writer, /*blocking=*/false));
  stop_descriptor = writer.descriptor();
  struct sigaction action {};
  action.sa_handler = [](int) {
    const int error = errno;
    [[maybe_unused]] const auto written = write(stop_descriptor, "!", 1);
    errno = error;
  };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT}) sigaction(signal, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, as on a full disk.
  return absl::OkStatus();
}

absl::StatusOr<TlsIdentity> ReadTlsIdentity(const ServeRequest& request) {
  if (request.tls_certificate.empty() != request.tls_key.empty())
    return BadRequest("give both `tls_certificate` and `tls_key`.");
  TlsIdentity identity;
  if (request.tls_key.empty()) return identity;
  NK_ASSIGN_OR_RETURN(identity.certificate, ReadFile(request.tls_certificate));
  NK_ASSIGN_OR_RETURN(identity.key, ReadFile(request.tls_key));
  if (identity.certificate.empty()) return BadInput("{}: it is empty.", request.tls_certificate);
  return identity;
}

absl::Status CheckSettings(const ServeRequest& request, const SocketAddress& address) {
  if (!address.is_loopback() && !request.is_encrypted()) {
    return BadRequest(
        "on {}, tokens and documents would cross the network in the clear. Give `tls_certificate` "
        "and `tls_key`, or `behind_proxy` if a proxy provides TLS.",
        address.host());
  }
  for (const std::string& domain : request.domains) {
    const size_t after = domain.starts_with('[') ? domain.find(']') : 0;
    if (domain.empty() || domain.find_first_of(":/*", after) != domain.npos) {
      return BadRequest(
          "`domain`: give a name alone, such as nearkin.example.org or [2001:db8::1].");
    }
  }
  return absl::OkStatus();
}

// From inside DATA, no message or report that a user gets tells where that is.
absl::StatusOr<std::unique_ptr<DataFolder>> EnterDataFolder(const std::string& path) {
  NK_RETURN_IF_ERROR(BecomeOwnerOf(path));
  setenv("SQLITE_TMPDIR", "tmp",
         /*overwrite=*/1);  // SQLite reads it once, when it first opens a file.
  NK_RETURN_IF_ERROR(DataFolder::Open(path, DataFolder::IfVacant::kCreate).status());
  if (chdir(path.c_str()) != 0) return SystemError(path, "enter", errno);
  NK_ASSIGN_OR_RETURN(auto data, DataFolder::Open(".", DataFolder::IfVacant::kFail));
  NK_RETURN_IF_ERROR(At(path, data->Claim()));
  return data;
}

absl::Status StartLoops(Listener& listener, Application& app) {
  // More would mostly wait for each other at the index.
  constexpr int kMostLoops = 16;
  const int threads = app.settings.threads > 0 ? app.settings.threads : AvailableProcessors();
  for (int i = 0; i < std::min(threads, kMostLoops); ++i) {
    NK_ASSIGN_OR_RETURN(std::shared_ptr<TokenCache> tokens, TokenCache::Open(app.data));
    NK_RETURN_IF_ERROR(
        listener.AddLoop([&app, tokens] { return std::make_shared<Call>(app, *tokens); }));
  }
  return absl::OkStatus();
}

// What a browser on another computer calls the server.
std::string SiteOf(const ServeRequest& request, const SocketAddress& address) {
  constexpr int kHttpsPort = 443;
  std::string host = address.is_any() ? "localhost" : address.host();
  if (!request.domains.empty()) host = request.domains[0];
  // A proxy's own port is not known here.
  const bool usual_port =
      request.behind_proxy || (request.is_encrypted() && address.port() == kHttpsPort);
  return fmt::format("http{}://{}{}", request.is_encrypted() ? "s" : "", host,
                     usual_port ? "" : fmt::format(":{}", address.port()));
}

// A full disk, or a standard output that nobody reads, is no reason not to serve.
void Announce(const SocketAddress& address, Application& app, Console& console, bool json) {
  const ServeRequest& request = app.settings;
  const std::string url = fmt::format("http{}://{}:{}", request.tls_key.empty() ? "" : "s",
                                      address.host(), address.port());
  const std::string site = SiteOf(request, address);
  app.data.database().Run("UPDATE school SET site = ?1 WHERE site IS NOT ?1", {site}).IgnoreError();
  const auto setup = app.account_links.OfferSetup();

  Figures figures = {{"url", url}};
  std::string text = fmt::format("Serving on {}\n", url);
  if (!request.domains.empty()) text += fmt::format("Browsers open {}\n", site);
  if (setup.ok() && *setup) {
    figures.push_back({"setup", (*setup)->Url(site)});
    text += fmt::format("To become its administrator, open this link. It works once:\n  {}\n",
                        (*setup)->Url(site));
  }
  JsonWriter object;
  WriteFigures(figures, object);
  console.Print(json ? object.text() : text).IgnoreError();
  console.Flush().IgnoreError();
  if (!setup.ok())
    console.Note(fmt::format("no link for a first administrator could be made: {}",
                             Message(setup.status())));
  if (request.domains.empty() && (address.is_any() || request.behind_proxy))
    console.Note(
        "other computers will be refused. Give the name or address that they use with --domain.");
}

void ServeUntil(const File& stop, Listener& listener, Application& app) {
  std::promise<void> stopping;
  std::thread tidier([&app, stopped = stopping.get_future()] {
    while (stopped.wait_for(kTidyEvery) == std::future_status::timeout) {
      app.indexes.CloseIdle(kIndexIdle);
      ReturnFreedMemory();
    }
  });
  listener.AcceptUntil(stop);
  stopping.set_value();
  tidier.join();

  app.log.Write("stopping, after the requests under way");
  if (!listener.Drain(kTimeToFinish)) {
    app.out_of_time = true;
    if (!listener.Drain(kTimeToGiveUp)) listener.CloseConnections();
    listener.Drain(kTimeToGiveUp);
  }
}

}  // namespace

absl::Status RunCommand(const ServeRequest& request, Console& console, bool json) {
  NK_ASSIGN_OR_RETURN(const SocketAddress asked, SocketAddress::Parse(request.host, request.port));
  NK_RETURN_IF_ERROR(CheckSettings(request, asked));
  NK_ASSIGN_OR_RETURN(TlsIdentity tls, ReadTlsIdentity(request));
  NK_ASSIGN_OR_RETURN(std::string program, FindCompanion(kServerProgram));
  File stop, stop_writer;
  NK_RETURN_IF_ERROR(CatchStopSignals(stop, stop_writer));
  NK_ASSIGN_OR_RETURN(const auto data, EnterDataFolder(request.folder));

  Log log;
  Traffic traffic = {std::chrono::seconds(request.client_seconds), request.max_connections};
  Application app(request, *data, traffic, log, std::move(program));
  Listener listener(traffic, std::move(tls));
  const absl::Cleanup stop_application = [&] { app.Stop(); };  // While the loops are still there.
  NK_ASSIGN_OR_RETURN(const SocketAddress address, listener.Listen(asked));
  app.hosts.push_back(address.host());
  NK_RETURN_IF_ERROR(StartLoops(listener, app));
  NK_RETURN_IF_ERROR(app.jobs.Start());
  NK_RETURN_IF_ERROR(app.librarian.Start());
  app.checker.Start();
  app.caretaker.Start();

  Announce(address, app, console, json);
  ServeUntil(stop, listener, app);
  return absl::OkStatus();
}

}  // namespace nearkin::server
