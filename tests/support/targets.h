// Runs a test's body once for each instruction set that this processor has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>

#include "core/base/sort.h"

namespace nearkin {

template <typename Body>
void OnEveryTarget(Body body) {
  // Highway sizes a thread's buffer for sorting once, so let it do so for the widest vectors.
  std::array<uint64_t, 64> keys{};
  SortKeys(keys);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
  body();  // Some kernels are also built for a later set, which that list lacks.
}

}  // namespace nearkin
