// Takes texts, and the names of their authors, out of a finished check.
#pragma once

#include <string_view>
#include <vector>

#include "query/essays/check/result.h"
#include "query/essays/erasure/erased_names.h"

namespace nearkin {

// `erased` has a flag for each text, and no decision has been applied to `result`. Gives the old
// place of each text that is left: an outside one goes too if only erased submissions matched it.
//
// A word that an erased text shared takes its standing from the submission's other sources, or is
// unmatched. What the other pairs share is as it was found, so a new check can differ where the
// erased text helped to make wording common. A note says that texts were erased on `day`.
std::vector<uint32_t> EraseTexts(const std::vector<bool>& erased, std::string_view day,
                                 CheckResult& result);

// From authors, notes, settings and reasons. The texts and ids of other students stay as they are.
void EraseNames(const ErasedNames& names, CheckResult& result);

}  // namespace nearkin
