// What the processor can do, where Highway does not tell.
#pragma once

#ifdef __aarch64__
#include <sys/auxv.h>

namespace nearkin {

inline bool HasArmDotProduct() {
  static const bool kHas = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
  return kHas;
}

}  // namespace nearkin
#endif
