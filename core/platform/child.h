// Runs another program within limits.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace nearkin {

// A child process, which does not outlive this.
class Child {
 public:
  struct Limits {
    uint64_t memory_bytes = 0;
    uint64_t processor_seconds = 0;  // This ends it even if its parent is killed.
    bool one_thread = false;         // For a program that uses OpenMP.
  };

  Child() = default;
  Child(const Child&) = delete;
  ~Child();

  // Gives an errno, or 0. `descriptors` become its standard input, output and error, and it
  // inherits no others. The command is looked for on PATH.
  int Start(const std::vector<std::string>& command, std::initializer_list<int> descriptors,
            Limits limits);
  // Gives its wait status.
  int Wait();

 private:
  pid_t id_ = 0;
};

}  // namespace nearkin
