#include "core/base/cpu.h"

#include <hwy/targets.h>

namespace nearkin {

// Better targets have lower bits.
void AvoidAvx512() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace nearkin
