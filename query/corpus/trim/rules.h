// What counts as a repeated passage, and what is cut for it.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/status.h"

namespace nearkin {

// The least that is cut: one whose words are all repeated.
enum class TrimUnit { kWord, kSentence, kLine };

constexpr std::string_view Name(TrimUnit unit) {
  return unit == TrimUnit::kWord ? "word" : unit == TrimUnit::kLine ? "line" : "sentence";
}

struct TrimRules {
  bool operator==(const TrimRules&) const = default;
  // A sentence with "a + b" is no repeat of one with "a - b". Single words have no signs.
  bool compares_signs() const { return unit != TrimUnit::kWord; }

  // Some runs of 1,024 words collide under every seed of RunHashes.
  static constexpr int kMostWords = 500;
  // A line with fewer words than this can be boilerplate.
  static constexpr uint32_t kShortLineWords = 50;

  // A word is repeated if it lies in a run of this many that also stands wholly before that run.
  int words = 50;
  TrimUnit unit = TrimUnit::kSentence;
  // Also cut each short line that so many documents have, but for its first occurrence.
  bool boilerplate = false;
  int boilerplate_documents = 10;

  // For tests, which force collisions: the bits of a word's hash that the first attempt uses.
  uint64_t first_hash_mask = ~uint64_t{0};
};

inline absl::Status Validate(const TrimRules& rules) {
  if (rules.words < 1 || rules.words > TrimRules::kMostWords)
    return BadRequest("`words` must be from 1 to {}.", TrimRules::kMostWords);
  if (rules.boilerplate_documents < 2)
    return BadRequest("`boilerplate_documents` must be 2 or more.");
  if (!rules.boilerplate && rules.boilerplate_documents != TrimRules().boilerplate_documents)
    return BadRequest("`boilerplate_documents` does nothing alone. Give `boilerplate` too.");
  return absl::OkStatus();
}

// The field that `annotate` adds: the spans that would be cut, as [[begin, end], ...].
inline constexpr std::string_view kCutsField = "nearkin_cuts";

}  // namespace nearkin
