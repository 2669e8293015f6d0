// Counts of requests, in the text format of Prometheus.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/api/endpoint.h"

namespace nearkin::server {

// Thread-safe.
class Metrics {
 public:
  // `endpoint` is one of Endpoints(), or null.
  void Count(const Endpoint* endpoint, int status, double seconds);
  std::string Format() const;

 private:
  static constexpr std::array kBounds = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                         0.025,  0.05,    0.1,    0.25,  1.0,    5.0,   30.0};
  struct Counts {
    std::array<std::atomic<uint64_t>, 600> by_status;
    std::array<std::atomic<uint64_t>, kBounds.size() + 1> by_time;
    std::atomic<double> seconds;
  };

  std::vector<Counts> counts_ = std::vector<Counts>(Endpoints().size() + 1);
};

// The lines that come before a metric's values.
std::string DescribeMetric(std::string_view name, std::string_view type, std::string_view help);

}  // namespace nearkin::server
