// The usual value among a document's measures, such as its sizes of type.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

namespace nearkin {

// The value that has this share of the others below it; 0 if there are none. `share` is below 1.
template <typename T>
T Quantile(std::vector<T> values, double share) {
  if (values.empty()) return 0;
  const auto nth = values.begin() + static_cast<size_t>(share * values.size());
  std::ranges::nth_element(values, nth);
  return *nth;
}

// The same where each value has a weight, such as the bytes of text that are set so.
inline float Quantile(const std::map<float, double>& weights, double share) {
  double rest = 0;
  for (const auto& [value, weight] : weights) rest += share * weight;
  for (const auto& [value, weight] : weights) {
    if ((rest -= weight) <= 0) return value;
  }
  return 0;
}

}  // namespace nearkin
