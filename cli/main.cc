#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "cli/program.h"
#include "core/base/cpu.h"

// libhwy spends 3 ms of every start in this, to calibrate a benchmark timer that nearkin never
// uses. The program's own definition takes its place.
namespace hwy::platform {
[[gnu::visibility("default")]] uint64_t TimerResolution() { return 1; }
}  // namespace hwy::platform

int main(int argc, char** argv) {
  // A reader holds every file of an index open, and a large index has more than the usual 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // A closed pipe then ends the command quietly, with its working files removed.
  std::signal(SIGPIPE, SIG_IGN);
  // Each task makes and frees its buffers, which by default go back to the kernel every time.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  if (std::getenv("NEARKIN_NO_AVX512") != nullptr) nearkin::AvoidAvx512();
  nearkin::Console console(STDOUT_FILENO, STDERR_FILENO);
  return nearkin::RunProgram({argv + 1, argv + argc}, console);
}
