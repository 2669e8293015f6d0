// What leads add to a submission's result.
#pragma once

#include <span>

#include "query/essays/check/result.h"

namespace nearkin {

// Sets the submission's `meaning`, and each source's `meaning_words` and evidence, from the leads.
// It may be called again once some are dismissed. `words` has the bytes of each of its words.
void TallyLeads(std::span<const Span> words, Submission& submission);

}  // namespace nearkin
