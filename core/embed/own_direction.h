// Vectors for text that a model cannot read, which only the same bytes share.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include "core/base/hash.h"
#include "core/linear/matrix.h"

namespace nearkin {

inline void AddOwnDirection(std::string_view text, float length, std::span<float> vector) {
  Random random(HashBytes(text));
  const float step = length / std::sqrt(static_cast<float>(vector.size()));
  for (float& value : vector) value += random.Next() & 1 ? step : -step;
}

// Scales to length 1. A vector of zeros takes the text's own direction.
inline void NormalizeOrInvent(std::string_view text, std::span<float> vector) {
  if (std::ranges::all_of(vector, [](float value) { return value == 0; }))
    AddOwnDirection(text, 1, vector);
  Normalize(vector);
}

}  // namespace nearkin
