// For commands with temporary files: Ctrl-C stops the work in order, so that they are removed.
#pragma once

#include <csignal>

#include "core/base/workers.h"

namespace nearkin {

// While it lives, the first SIGINT or SIGTERM cancels `workers` and a second ends the program. When
// it goes, a signal that came takes its usual course. One at a time.
class OrderlyInterrupt {
 public:
  explicit OrderlyInterrupt(Workers& workers);
  OrderlyInterrupt(const OrderlyInterrupt&) = delete;
  ~OrderlyInterrupt();

 private:
  struct sigaction on_interrupt_ {};
  struct sigaction on_terminate_ {};
};

}  // namespace nearkin
