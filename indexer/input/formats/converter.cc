#include "indexer/input/formats/converter.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace nearkin {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kKeptErrorBytes = 4096;

struct Pipe {
  File from, to;
};

// No other thread's child may inherit an end, or the pipe would stay open.
absl::StatusOr<Pipe> MakePipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return SystemError("a converter", "make a pipe", errno);
  return Pipe{File(ends[0], "a converter"), File(ends[1], "a converter")};
}

// A child process, which does not outlive this.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  ~Child() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    Wait();
  }

  // Gives an errno, or 0. `files` become its standard input, output and error.
  int Start(const std::vector<std::string>& command, std::initializer_list<const File*> files) {
    std::vector<char*> arguments;
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (const File* file : files)
      posix_spawn_file_actions_adddup2(&actions, file->descriptor(), number++);
    posix_spawn_file_actions_addclosefrom_np(&actions, number);
    pid_t id = 0;
    const int error = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return error;
    id_ = id;
    // These are set while it is still loading. The second ends it even if we are killed.
    Limit(RLIMIT_AS, kConverterMemoryBytes);
    Limit(RLIMIT_CPU, kConverterSeconds + 1);
    Limit(RLIMIT_CORE, 0);
    return 0;
  }

  // Gives its wait status.
  int Wait() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return status;
  }

 private:
  void Limit(decltype(RLIMIT_AS) resource, rlim_t value) const {
    const rlimit limit = {value, value};
    prlimit(id_, resource, &limit, nullptr);  // It fails only if the limit is lower already.
  }

  pid_t id_ = 0;
};

// Reads both until they are closed.
absl::Status Collect(File& text, File& errors, Clock::time_point deadline, Converter::Output& out) {
  pollfd waits[] = {{text.descriptor(), POLLIN}, {errors.descriptor(), POLLIN}};
  char chunk[16 << 10];
  while (waits[0].fd >= 0 || waits[1].fd >= 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) {
      return OverLimit(
          "converting it took over the limit of {} seconds. Split it, or save it as DOCX.",
          kConverterSeconds);
    }
    if (poll(waits, 2, static_cast<int>(left)) <= 0) continue;
    for (const int i : {0, 1}) {
      if (waits[i].revents == 0) continue;
      NK_ASSIGN_OR_RETURN(const size_t count, (i == 0 ? text : errors).ReadSome(chunk));
      if (count == 0) waits[i].fd = -1;
      if (i == 0) out.text.append(chunk, count);
      if (i == 1 && out.errors.size() < kKeptErrorBytes) out.errors.append(chunk, count);
    }
    if (out.text.size() > kMaxInputBytes) {
      return OverLimit("converting it gives more than the limit of {} MiB. Split it.",
                       kMaxInputBytes >> 20);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Converter> Converter::For(std::string_view bytes, std::string_view package,
                                         std::chrono::milliseconds time) {
  Converter converter;
  const int descriptor = memfd_create("document", MFD_CLOEXEC);
  if (descriptor < 0) return SystemError("a converter", "make its input", errno);
  converter.input_ = File(descriptor, "a converter");
  NK_RETURN_IF_ERROR(converter.input_.WriteAt(0, bytes));
  converter.package_ = package;
  converter.deadline_ = Clock::now() + time;
  return converter;
}

absl::StatusOr<Converter::Output> Converter::Run(const std::vector<std::string>& command) const {
  NK_ASSIGN_OR_RETURN(Pipe text, MakePipe());
  NK_ASSIGN_OR_RETURN(Pipe errors, MakePipe());
  Child child;
  if (const int error = child.Start(command, {&input_, &text.to, &errors.to})) {
    if (error != ENOENT) return SystemError(command[0], "run it", error);
    return BadInput("reading it needs {}, which is not installed. Install the package {}.",
                    command[0], package_);
  }
  for (Pipe* pipe : {&text, &errors}) pipe->to = File();
  Output output;
  NK_RETURN_IF_ERROR(Collect(text.from, errors.from, deadline_, output));
  const int status = child.Wait();
  if (WIFSIGNALED(status)) {
    return BadInput(
        "{} stopped on it: it is damaged, or needs over the limit of {} MiB. Save it again, or as "
        "DOCX.",
        command[0], kConverterMemoryBytes >> 20);
  }
  output.succeeded = WEXITSTATUS(status) == 0;
  return output;
}

}  // namespace nearkin
