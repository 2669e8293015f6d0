// Encodes the texts of a check, and asks its index what comes near them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/essays/check/outside.h"
#include "query/essays/meaning/encoding.h"
#include "query/search/near_sentences.h"

namespace nearkin {

// A text that is unread or too long has no sentences.
struct ClassMeanings {
  // Call it before AssignParties(), which may drop outside texts. `index` may be null. The
  // documents that `in_index` names are appended to `outside`, unless they are there. They hold no
  // phrases, and so change nothing for matching by words.
  absl::Status ReadClass(const ClassSearch& search, const MeaningOptions& options,
                         const Snapshot* index, std::vector<OutsideText>& outside,
                         CheckResult& result);
  // Call it afterwards.
  absl::Status ReadGiven(const ClassSearch& search, const MeaningOptions& options,
                         std::span<const OutsideText> outside,
                         std::span<const std::string> template_texts, CheckResult& result);

  std::vector<TextMeaning> submissions;
  std::vector<NearSentences> in_index;  // For each submission. Empty without an index.
  std::vector<TextMeaning> given;       // Of the first outside texts: those not from the index.
  std::vector<TextMeaning> templates;
};

}  // namespace nearkin
