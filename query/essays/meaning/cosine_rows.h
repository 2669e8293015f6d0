// Goes through the cosines of two texts' sentences without holding them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/embed/text_meaning.h"

namespace nearkin {

// Calls `take(i, row)` for each sentence of `a` in order, with its cosines with those of `b`.
template <typename Take>
void ForEachCosineRow(const TextMeaning& a, const TextMeaning& b, Take take) {
  constexpr uint32_t kRowsAtOnce = 128;
  if (b.empty()) return;
  std::vector<float> rows;
  const auto size = static_cast<uint32_t>(a.size());
  for (uint32_t first = 0; first < size; first += kRowsAtOnce) {
    const Span block = {first, std::min(first + kRowsAtOnce, size)};
    a.Cosines(block, b, rows);
    for (uint32_t i = 0; i < block.size(); ++i)
      take(first + i, std::span<const float>(rows).subspan(i * b.size(), b.size()));
  }
}

}  // namespace nearkin
