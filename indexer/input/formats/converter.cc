#include "indexer/input/formats/converter.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "core/platform/child.h"
#include "core/platform/files.h"
#include "indexer/input/streams/names.h"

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

// Reads both until they are closed.
absl::Status Collect(File& text, File& errors, const Cancelled& stop, Converter::Output& out) {
  constexpr int kPollMilliseconds = 100;
  pollfd waits[] = {{text.descriptor(), POLLIN}, {errors.descriptor(), POLLIN}};
  char chunk[16 << 10];
  while (waits[0].fd >= 0 || waits[1].fd >= 0) {
    NK_RETURN_IF_ERROR(stop());
    if (poll(waits, 2, kPollMilliseconds) <= 0) continue;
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

std::string Converter::InputPath() { return PathOfDescriptor(0); }

absl::StatusOr<Converter> Converter::For(std::string_view bytes, std::string_view package,
                                         std::chrono::milliseconds time) {
  Converter converter;
  int descriptor = -1;
  if (const int error = OpenMemoryFile(&descriptor)) {
    return SystemError("a converter", "make its input", error);
  }
  converter.input_ = File(descriptor, "a converter");
  NK_RETURN_IF_ERROR(converter.input_.WriteAt(0, bytes));
  converter.package_ = package;
  converter.deadline_ = Clock::now() + time;
  return converter;
}

struct Converter::Allowance {
  Child::Limits limits;
  Cancelled stop;
  std::string ended;  // What to say of a child that a signal ended.
};

absl::StatusOr<Converter::Output> Converter::Run(const std::vector<std::string>& command) const {
  const auto stop = [this] {
    if (Clock::now() < deadline_) return absl::OkStatus();
    return OverLimit(
        "converting it took over the limit of {} seconds. Split it, or save it as DOCX.",
        kConverterSeconds);
  };
  return Run(
      command,
      {{kConverterMemoryBytes, kConverterSeconds + 1},
       stop,
       fmt::format("it is damaged, or needs over the limit of {} MiB. Save it again, or as DOCX.",
                   kConverterMemoryBytes >> 20)});
}

absl::StatusOr<Converter::Output> Converter::RunForOcr(const std::vector<std::string>& command,
                                                       const Cancelled& cancelled) const {
  // The limit is on processor time, so that a busy machine reads the same. This ends one that
  // hangs.
  const auto deadline = Clock::now() + 10 * std::chrono::seconds(kOcrSeconds);
  const std::string limit = fmt::format(
      "it is damaged, or needs over the limit of {} seconds or {} MiB. Ask for the original.",
      kOcrSeconds, kOcrMemoryBytes >> 20);
  const auto stop = [&] {
    if (Clock::now() > deadline) return OverLimit("{}", limit);
    return cancelled ? cancelled() : absl::OkStatus();
  };
  return Run(command, {{kOcrMemoryBytes, kOcrSeconds, /*one_thread=*/true}, stop, limit});
}

absl::StatusOr<Converter::Output> Converter::Run(const std::vector<std::string>& command,
                                                 const Allowance& allowance) const {
  NK_ASSIGN_OR_RETURN(Pipe text, MakePipe());
  NK_ASSIGN_OR_RETURN(Pipe errors, MakePipe());
  Child child;
  if (const int error =
          child.Start(command, {input_.descriptor(), text.to.descriptor(), errors.to.descriptor()},
                      allowance.limits)) {
    if (error != ENOENT) return SystemError(command[0], "run it", error);
    return BadInput("reading it needs {}, which is not installed. Install the package {}.",
                    command[0], package_);
  }
  for (Pipe* pipe : {&text, &errors}) pipe->to = File();
  Output output;
  NK_RETURN_IF_ERROR(Collect(text.from, errors.from, allowance.stop, output));
  const int status = child.Wait();
  if (WIFSIGNALED(status)) {
    return BadInput("{} stopped on it: {}", BaseName(command[0]), allowance.ended);
  }
  output.succeeded = WEXITSTATUS(status) == 0;
  return output;
}

}  // namespace nearkin
