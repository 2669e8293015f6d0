#include "server/api/metrics.h"

#include <algorithm>

namespace nearkin::server {

void Metrics::Count(const Endpoint* endpoint, int status, double seconds) {
  Counts& counts = endpoint != nullptr ? counts_[endpoint - Endpoints().data()] : counts_.back();
  ++counts.by_status[status];
  ++counts.by_time[std::ranges::lower_bound(kBounds, seconds) - kBounds.begin()];
  counts.seconds += seconds;
}

std::string Metrics::Format() const {
  std::string requests = DescribeMetric("nearkin_requests_total", "counter", "Requests answered");
  std::string times = DescribeMetric("nearkin_request_seconds", "histogram",
                                     "From a request's head until its answer is ready");
  for (size_t i = 0; i < counts_.size(); ++i) {
    const Counts& counts = counts_[i];
    const std::string label =
        fmt::format("operation=\"{}\"", i < Endpoints().size() ? Endpoints()[i].name : "unknown");
    for (size_t status = 0; status < counts.by_status.size(); ++status) {
      if (const uint64_t count = counts.by_status[status]; count > 0)
        requests +=
            fmt::format("nearkin_requests_total{{{},status=\"{}\"}} {}\n", label, status, count);
    }
    if (counts.seconds == 0) continue;
    uint64_t total = 0;
    for (size_t bucket = 0; bucket <= kBounds.size(); ++bucket) {
      times += fmt::format("nearkin_request_seconds_bucket{{{},le=\"{}\"}} {}\n", label,
                           bucket < kBounds.size() ? fmt::to_string(kBounds[bucket]) : "+Inf",
                           total += counts.by_time[bucket]);
    }
    times += fmt::format(
        "nearkin_request_seconds_sum{{{0}}} {1}\nnearkin_request_seconds_count{{{0}}} {2}\n", label,
        counts.seconds.load(), total);
  }
  return requests + times;
}

std::string DescribeMetric(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

}  // namespace nearkin::server
