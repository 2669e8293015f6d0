// The whole program, for main() and for the Python package's command.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace nearkin {

struct Command;
struct Host;

// `arguments` follow the program's name. Gives the exit status.
int RunProgram(std::span<const std::string> arguments, const Host* host = nullptr);
// The same with other commands, for the server's program.
int RunCommands(const std::vector<Command>& commands, std::span<const std::string> arguments,
                const Host* host = nullptr);

}  // namespace nearkin
