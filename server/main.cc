// The companion that holds the server, so that no other command loads HTTP, TLS or SQLite.
#include <sys/stat.h>

#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/program.h"
#include "server/commands.h"
#include "server/data/secrets.h"
#include "server/tasks/task.h"
#include "service/field_groups.h"

namespace nearkin::server {
namespace {

template <typename Request>
class HereInvocation : public ServerInvocation<Request> {
 public:
  HereInvocation() {
    // nearkin has accepted it, as for any job. Copying takes one.
    if constexpr (std::same_as<Request, BackupRequest>) DeclareThreads(this->fields_, &threads_);
  }

  bool NeedsServer() const override { return false; }
  absl::Status Run(Console& console, const Host*) override {
    NK_RETURN_IF_ERROR(PrepareSecrets());
    return RunCommand(this->request_, console, this->json_);
  }

 private:
  int threads_ = 0;
};

template <typename Request>
Command Offer() {
  return {{Request::kName, Request::kPurpose}, []() -> std::unique_ptr<Invocation> {
            return std::make_unique<HereInvocation<Request>>();
          }};
}

}  // namespace
}  // namespace nearkin::server

int main(int argc, char** argv) {
  using nearkin::server::Offer;
  umask(0077);  // All that this program writes is private.
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (argc == 2 && arguments[0] == nearkin::server::TaskRunner::kChildFlag)
    nearkin::server::RunAsChild();
  return nearkin::RunCommands({Offer<nearkin::ServeRequest>(), Offer<nearkin::UserRequest>(),
                               Offer<nearkin::TokenRequest>(), Offer<nearkin::BackupRequest>()},
                              arguments);
}
