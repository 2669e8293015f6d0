// What leads add to a submission's result.
#pragma once

#include <span>

#include "query/essays/check/result.h"

namespace nearkin {

// Gives the excuse kQuoted to each lead that is mostly quotation. `words` has the bytes of each of
// the submission's words.
void ExcuseQuotedLeads(std::span<const Span> words, Submission& submission);

// Sets the submission's `meaning`, and each source's `meaning_words` and evidence, from the leads.
// It may be called again once some are dismissed.
void TallyLeads(std::span<const Span> words, Submission& submission);

}  // namespace nearkin
