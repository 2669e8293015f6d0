#include "cli/interrupt.h"

#include <atomic>

namespace nearkin {
namespace {

std::atomic<int> caught = 0;  // A signal handler can reach nothing but a global.

}  // namespace

OrderlyInterrupt::OrderlyInterrupt(Workers& workers) {
  struct sigaction action {};
  action.sa_handler = [](int signal) { caught = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, &on_interrupt_);
  sigaction(SIGTERM, &action, &on_terminate_);
  workers.set_interrupt([] { return caught != 0; });
}

OrderlyInterrupt::~OrderlyInterrupt() {
  sigaction(SIGINT, &on_interrupt_, nullptr);
  sigaction(SIGTERM, &on_terminate_, nullptr);
  if (const int signal = caught.exchange(0); signal != 0) std::raise(signal);
}

}  // namespace nearkin
