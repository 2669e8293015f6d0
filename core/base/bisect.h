#pragma once

namespace nearkin {

// The least number from `low` to `high` for which `holds` is false, or else `high`. Once false, it
// stays so. (Clang 14 cannot compile std::views::iota.)
template <typename Number, typename Predicate>
Number FirstFalse(Number low, Number high, Predicate holds) {
  while (low < high) {
    const Number middle = low + (high - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace nearkin
