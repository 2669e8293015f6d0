// A stretch of wording that two texts share.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/text/span.h"

namespace nearkin {

enum class PassageKind {
  kVerbatim,   // The same words in the same order.
  kEdited,     // Some words replaced, dropped or added.
  kReordered,  // Much of the shared wording comes in another order.
  kCondensed,  // One side is less than half as long as the other.
  // These two are found by meaning, and only a Lead has them.
  kRewritten,
  kTranslated,
};

constexpr std::string_view Name(PassageKind kind) {
  constexpr std::string_view kNames[] = {"verbatim",  "edited",    "reordered",
                                         "condensed", "rewritten", "translated"};
  return kNames[static_cast<int>(kind)];
}

// The same words in the same order, in two texts.
struct Run {
  Span a;
  Span b;
};

// `a` is in the first or submitted text, and `b` in the other.
struct Passage {
  Span a{};  // In bytes.
  Span b{};
  Span a_words{};  // The same, in words.
  Span b_words{};
  PassageKind kind = PassageKind::kVerbatim;

  bool operator==(const Passage&) const = default;
};

}  // namespace nearkin
