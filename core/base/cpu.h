#pragma once

namespace nearkin {

// Keeps the whole process's kernels to AVX2 and below. Results are the same; this is for measuring.
void AvoidAvx512();

}  // namespace nearkin
