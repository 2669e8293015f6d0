// The program's commands: the service's jobs, with what only a command line has.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "cli/console.h"
#include "service/fields.h"

namespace nearkin {

struct Host;

// A command with its options, ready to be filled in and run.
class Invocation {
 public:
  virtual ~Invocation() = default;
  virtual Fields& fields() = 0;
  // Whether the server's program is to run it instead, with the same arguments.
  virtual bool NeedsServer() const { return false; }
  // An error is exit 2. Otherwise the exit is 1 if the console was told of a problem.
  virtual absl::Status Run(Console& console, const Host* host) = 0;
};

// One of the server's commands.
template <typename Request>
class ServerInvocation : public Invocation {
 public:
  ServerInvocation() {
    request_.Declare(fields_);
    fields_.Add("json", &json_, "Print JSON Lines");
  }

  Fields& fields() override { return fields_; }
  bool NeedsServer() const override { return true; }
  absl::Status Run(Console&, const Host*) override { return absl::OkStatus(); }

 protected:
  Request request_;
  Fields fields_;
  bool json_ = false;
};

struct Command {
  Usage usage;
  std::unique_ptr<Invocation> (*start)();
  std::string_view job;  // The heading that help lists it under.
};

Usage ProgramUsage();
// In the order that help lists them.
std::vector<Command> Commands();

}  // namespace nearkin
