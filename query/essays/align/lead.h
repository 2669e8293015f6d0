// A passage that says what another text says, in other words or another language.
#pragma once

#include <cstdint>
#include <vector>

#include "query/essays/align/passage.h"

namespace nearkin {

// Stands wherever a terminal shows leads.
inline constexpr std::string_view kDoubtOfLeads =
    "Leads are for you to read, and no part of any score. Honest writers can say the same, and\n"
    "often do in a biography, a definition or a summary.\n";

// A sentence and its counterpart, in bytes. One side may be two sentences.
struct SentencePair {
  Span a{};
  Span b{};
  float cosine = 0;

  bool operator==(const SentencePair&) const = default;
};

// Its kind is kRewritten or kTranslated. It has at least two sentences on each side.
struct Lead : Passage {
  std::vector<SentencePair> sentences;  // In the order of `a`, and disjoint there.

  bool operator==(const Lead&) const = default;
};

}  // namespace nearkin
