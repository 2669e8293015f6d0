#include "cli/program.h"

#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <new>
#include <utility>

#include "cli/commands.h"
#include "core/base/cpu.h"
#include "core/platform/companion.h"
#include "core/platform/machine.h"
#include "service/serving.h"
#include "service/version.h"

namespace nearkin {
namespace {

void PrepareProcess() {
  // A reader holds every file of an index open, and a large index has more than the usual 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // A closed pipe then ends the command quietly, with its working files removed.
  std::signal(SIGPIPE, SIG_IGN);
  // If a parent left this ignored, a converter that died halfway would seem to have succeeded.
  std::signal(SIGCHLD, SIG_DFL);
  KeepFreedMemory();
  if (std::getenv("NEARKIN_NO_AVX512") != nullptr) AvoidAvx512();
}

std::string ProgramHelp(std::span<const Command> commands) {
  std::string list;
  for (std::string_view job; const Command& command : commands) {
    if (std::exchange(job, command.job) != command.job) list += fmt::format("\n{}:\n", job);
    list += fmt::format("  {:<9}{}\n", command.usage.name, command.usage.purpose);
  }
  const Usage program = ProgramUsage();
  return fmt::format(
      "{}\nUsage: nearkin COMMAND [OPTIONS], nearkin COMMAND --help, or nearkin --version\n"
      "{}\nExamples:\n  {}\n",
      program.purpose, list, fmt::join(program.examples, "\n  "));
}

// Returns only if it fails.
absl::Status BecomeServer(std::span<const std::string> arguments) {
  NK_ASSIGN_OR_RETURN(std::string program, FindCompanion(kServerProgram));
  std::vector<char*> words = {program.data()};
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execv(program.c_str(), words.data());
  return SystemError(program, "run", errno);
}

absl::Status ParseAndRun(const std::vector<Command>& commands,
                         std::span<const std::string> arguments, Console& console,
                         const Host* host) {
  const std::string name = arguments.empty() ? "" : arguments[0];
  if (name == "--version") return console.Print(fmt::format("nearkin {}\n", Version()));
  const auto command =
      std::ranges::find(commands, name, [](const auto& c) { return c.usage.name; });
  if (command == commands.end()) {
    const bool asks_for_help = name == "--help" || name == "-h";
    if (!asks_for_help && !name.empty())
      return BadRequest("{} is not a command. See --help.", name);
    NK_RETURN_IF_ERROR(console.Print(ProgramHelp(commands)));
    return asks_for_help ? absl::OkStatus() : BadRequest("name a command.");
  }
  const std::unique_ptr<Invocation> invocation = command->start();
  NK_ASSIGN_OR_RETURN(const std::optional<std::string> help,
                      ParseCommand(command->usage, invocation->fields(), arguments.subspan(1)));
  if (help) return console.Print(*help);
  return invocation->NeedsServer() ? BecomeServer(arguments) : invocation->Run(console, host);
}

}  // namespace

int RunProgram(std::span<const std::string> arguments, const Host* host) {
  return RunCommands(Commands(), arguments, host);
}

int RunCommands(const std::vector<Command>& commands, std::span<const std::string> arguments,
                const Host* host) {
  PrepareProcess();
  Console console(STDOUT_FILENO, STDERR_FILENO);
  absl::Status status;
  try {
    status = ParseAndRun(commands, arguments, console, host);
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("out of memory. Try fewer --threads or smaller inputs.");
  } catch (const std::exception& error) {
    status = absl::InternalError(error.what());
  }
  status.Update(console.Flush());
  console.EndProgress();
  if (status.ok() || console.closed()) return console.problems() > 0 ? 1 : 0;
  console.Problem(status);
  return 2;
}

}  // namespace nearkin
