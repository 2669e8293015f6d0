// Takes counted words out of one submission's score.
#pragma once

#include <cstdint>
#include <vector>

#include "query/essays/check/result.h"
#include "query/essays/review/folded_text.h"

namespace nearkin {

// By word of a submission.
using WordFlags = std::vector<uint8_t>;

// Flags the words that count with this source.
void FlagCounted(const SourceMatch& match, const FoldedText& essay, WordFlags& counted);

// The `dismissed` words no longer count with this source, on either side. Its evidence falls in
// step with its counted words.
void DismissWords(const WordFlags& dismissed, const FoldedText& essay, const CheckResult& result,
                  SourceMatch& match);

// Whether the lead has no excuse yet, and half of it or more is among these words.
bool IsLeadWithin(const MatchedLead& lead, const FoldedText& essay, Span words);

// Afterwards: a word is out of the score once it counts with no source.
void Recount(const FoldedText& essay, Submission& submission);

}  // namespace nearkin
