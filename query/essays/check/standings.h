// From the standing of each of a submission's words to its score's arithmetic.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/essays/check/result.h"

namespace nearkin {

// By word; nothing if no source has it.
using Standings = std::vector<std::optional<Standing>>;

// Where sources disagree about a word, the first with the highest gives it its standing.
int Precedence(std::optional<Standing> standing);

// Sets the submission's `words` and `stretches`. `spans` has the bytes of each of its words.
void TallyStandings(std::span<const Span> spans, const Standings& standings,
                    Submission& submission);

}  // namespace nearkin
