#include "core/platform/child.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/platform/files.h"

namespace nearkin {

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  Wait();
}

int Child::Start(const std::vector<std::string>& command, std::initializer_list<int> descriptors,
                 Limits limits) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const int descriptor : descriptors) {
    posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, number);
  // Tesseract's own threads spin against each other, and against other children's.
  std::string one_thread = "OMP_THREAD_LIMIT=1";
  std::vector<char*> environment = {one_thread.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  pid_t id = 0;
  const int error = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(),
                                 environment.data() + (limits.one_thread ? 0 : 1));
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return error;
  id_ = id;
  // These are set while it is still loading. One fails only if the limit is lower already.
  const auto limit = [id](auto resource, rlim_t value) {
    const rlimit both = {value, value};
    prlimit(id, resource, &both, nullptr);
  };
#ifndef NEARKIN_SANITIZED  // The companions then are too, and a sanitizer maps terabytes.
  limit(RLIMIT_AS, limits.memory_bytes);
#endif
  limit(RLIMIT_CPU, limits.processor_seconds);
  limit(RLIMIT_CORE, 0);
  return 0;
}

int Child::Wait() {
  int status = 0;
  Uninterrupted([&] { return waitpid(id_, &status, 0); });
  id_ = 0;
  return status;
}

}  // namespace nearkin
