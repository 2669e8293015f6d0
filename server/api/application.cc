// The application as a whole: its parts, its table, and the endpoints that describe it.
#include "server/api/application.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "core/base/arena.h"
#include "core/platform/machine.h"
#include "server/api/call.h"
#include "service/version.h"

namespace nearkin::server {
namespace {

absl::Status Health(Call& call, NoOptions&) {
  const bool room = call.app.data.FreeBytes() >= call.app.settings.keep_free;
  return call.Reply(Figures{{"status", std::string(room ? "ok" : "disk_full")},
                            {"version", std::string(Version())}});
}

absl::Status ShowMetrics(Call& call, NoOptions&) {
  Application& app = call.app;
  std::string text = app.metrics.Format();
  const auto gauge = [&](std::string_view name, uint64_t value, std::string_view help) {
    text += fmt::format("{}{} {}\n", DescribeMetric(name, "gauge", help), name, value);
  };
  gauge("nearkin_connections", app.traffic.connections, "Open connections");
  gauge("nearkin_open_indexes", app.indexes.open_count(), "Indexes that are open");
  gauge("nearkin_jobs_waiting", app.jobs.Count(/*running=*/false), "Checks in the queue");
  gauge("nearkin_jobs_running", app.jobs.Count(/*running=*/true), "Checks under way");
  gauge("nearkin_disk_free_bytes", app.data.FreeBytes(), "Room on the disk that holds DATA");
  gauge("process_resident_memory_bytes", ResidentMemory(),
        "Resident memory, mapped files included");
  return call.Reply({.type = "text/plain; version=0.0.4; charset=utf-8", .body = std::move(text)});
}

absl::Status ShowOpenApi(Call& call, NoOptions&) {
  static const auto* const kDescription = new std::string(DescribeAsOpenApi(Endpoints()));
  return call.Reply(*kDescription);
}

std::vector<Endpoint> StatusEndpoints() {
  return {{.method = "GET",
           .path = "/v1/health",
           .name = "health",
           .summary = "Whether the server is up, and can store more",
           .access = Access::kReader,
           .action = Handler(Health),
           .quick = true,
           .result = "Health"},
          {.method = "GET",
           .path = "/v1/metrics",
           .name = "metrics",
           .summary = "Figures for Prometheus, which name no user and no index",
           .access = Access::kReader,
           .action = Handler(ShowMetrics),
           .result = "text/plain"},
          {.method = "GET",
           .path = "/v1/openapi.json",
           .name = "openapi",
           .summary = "This description",
           .access = Access::kReader,
           .action = Handler(ShowOpenApi),
           .result = "Object"}};
}

}  // namespace

const std::vector<Endpoint>& Endpoints() {
  static const auto* const kAll = [] {
    auto* all = new std::vector<Endpoint>;
    // A request is matched in this order, so the most frequent come first.
    for (const auto part :
         {QueryEndpoints, DocumentEndpoints, IndexEndpoints, CheckEndpoints, CourseEndpoints,
          AssignmentEndpoints, ResultEndpoints, ErasureEndpoints, SchoolEndpoints, AccountEndpoints,
          UserEndpoints, StatusEndpoints, PageEndpoints}) {
      std::ranges::move(part(), std::back_inserter(*all));
    }
    return all;
  }();
  return *kAll;
}

Application::Application(const ServeRequest& settings, const DataFolder& data, Traffic& traffic,
                         Log& log, std::string program)
    : settings(settings),
      data(data),
      traffic(traffic),
      log(log),
      hosts{"localhost", "127.0.0.1", "[::1]"},
      tasks(std::move(program), settings, data),
      lanes{ThreadPool(16), ThreadPool(std::max(4, AvailableProcessors())), ThreadPool(4),
            ThreadPool(2)} {
  for (const std::string& domain : settings.domains) hosts.push_back(absl::AsciiStrToLower(domain));
}

void Application::Stop() {
  out_of_time = true;
  jobs.Stop();
  librarian.Stop();
  checker.Stop();
  caretaker.Stop();
  for (ThreadPool& each : lanes) each.Finish();
  indexes.CloseIdle({});
}

}  // namespace nearkin::server
