// Runs jobs through the C++ interface, for doors.py.
//
// Each line of standard input is a job's name, a space, and its request in JSON. Each line of
// output says that the job is done, with the size of its result in JSON.
#include <iostream>
#include <string>

#include "service/catalogue.h"
#include "service/request_json.h"

namespace nearkin {
namespace {

absl::StatusOr<size_t> RunNamed(std::string_view name, std::string_view json, Workers& workers) {
  Observer quiet;
  size_t bytes = 0;
  const auto count = [&](std::string_view lines) {
    bytes += lines.size();
    return absl::OkStatus();
  };
  absl::Status status = BadRequest("there is no job {}.", name);
  AllJobs::ForEach([&]<typename Request>() {
    if (name != Request::kName) return;
    const absl::StatusOr<Request> request = RequestFromJson<Request>(json);
    status = request.ok() ? RunAsJson(*request, {workers, quiet}, count) : request.status();
  });
  NK_RETURN_IF_ERROR(status);
  return bytes;
}

}  // namespace
}  // namespace nearkin

int main() {
  nearkin::Workers workers;
  for (std::string name, json; std::cin >> name && std::getline(std::cin, json);) {
    const absl::StatusOr<size_t> bytes = nearkin::RunNamed(name, json, workers);
    if (!bytes.ok()) {
      std::cerr << nearkin::Message(bytes.status()) << '\n';
      return 2;
    }
    std::cout << *bytes << '\n' << std::flush;
  }
}
