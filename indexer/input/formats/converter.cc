#include "indexer/input/formats/converter.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "indexer/input/encoding.h"
#include "indexer/input/limits.h"
#include "indexer/input/names.h"
#include "indexer/input/source.h"
#include "storage/file.h"

namespace nearkin {
namespace {

absl::Status Collect(File& pipe, std::string& output) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(kConverterSeconds);
  for (std::array<char, 1 << 16> chunk; output.size() <= kMaxInputBytes;) {
    const auto left = (deadline - Clock::now()) / std::chrono::milliseconds(1);
    pollfd wanted{.fd = pipe.descriptor(), .events = POLLIN};
    if (left <= 0 || TEMP_FAILURE_RETRY(poll(&wanted, 1, static_cast<int>(left))) == 0) {
      return OverLimit("reading it took more than the limit of {} seconds. Save it as plain text.",
                       kConverterSeconds);
    }
    NK_ASSIGN_OR_RETURN(const size_t count, pipe.ReadSome(chunk));
    if (count == 0) return absl::OkStatus();
    output.append(chunk.data(), count);
  }
  return TooLarge("text");
}

}  // namespace

absl::StatusOr<std::string> RunConverter(std::vector<std::string> command, std::string_view input) {
  const std::string& program = command[0];
  File document(memfd_create("document", MFD_CLOEXEC), program);
  File errors(memfd_create("errors", MFD_CLOEXEC), program);
  int ends[2];
  if (!document.is_open() || !errors.is_open() || pipe2(ends, O_CLOEXEC) != 0) {
    return SystemError(program, "run", errno);
  }
  File from_child(ends[0], program), to_parent(ends[1], program);
  NK_RETURN_IF_ERROR(document.WriteAt(0, input));

  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, document.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, to_parent.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  to_parent = File();
  if (error == ENOENT) {
    return Missing("reading it needs {}. Install the package {}.", program,
                   program.starts_with("pdf") ? "poppler-utils" : program);
  }
  if (error != 0) return SystemError(program, "run", error);
  const auto limit = [&](auto resource, rlim_t value) {
    const rlimit both{value, value};
    prlimit(child, resource, &both, nullptr);
  };
  limit(RLIMIT_AS, kConverterMemoryBytes);
  limit(RLIMIT_CPU, kConverterSeconds + 1);
  limit(RLIMIT_FSIZE, kMaxInputBytes);
  limit(RLIMIT_CORE, 0);

  std::string output;
  const absl::Status collected = Collect(from_child, output);
  if (!collected.ok()) kill(child, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  NK_RETURN_IF_ERROR(collected);
  if (status == 0) return output;
  std::string said(std::min<uint64_t>(errors.Size().value_or(0), 200), '\0');
  NK_RETURN_IF_ERROR(errors.ReadAt(0, said));
  return BadInput("it is damaged or protected by a password ({}: {}). Ask for another copy.",
                  program,
                  said.empty() ? "failed" : EscapeName(Trim(said.substr(0, said.find('\n')))));
}

}  // namespace nearkin
