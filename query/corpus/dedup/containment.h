// What a self-join by containment asks of a pair.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/similarity.h"
#include "core/text/analyzer.h"

namespace nearkin {

// A shorter text lies in others by chance: "Thank you for your time" is a document of its own even
// though a long letter ends with it. It is therefore compared by Jaccard similarity, which only a
// text of about its own length can reach.
inline constexpr int kLeastContainedWords = 13;
inline constexpr int kLeastContainedCharacters = 80;

// The distinct shingles of a text of that length.
inline uint64_t LeastShinglesToBeContained(const TextOptions& text) {
  return 1 + std::max(0, text.chars > 0 ? kLeastContainedCharacters - text.chars
                                        : kLeastContainedWords - text.shingle);
}

inline bool IsTooShortToBeContained(std::span<const uint64_t> shingles, const TextOptions& text) {
  return ShingleSet(shingles).size() < LeastShinglesToBeContained(text);
}

// How many of a text's shingles any match holds. Rounding never works against a pair.
inline uint64_t LeastContained(uint64_t shingles, double threshold) {
  return static_cast<uint64_t>(std::ceil(threshold * static_cast<double>(shingles) * (1 - 1e-9)));
}

}  // namespace nearkin
