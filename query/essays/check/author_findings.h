// Says in a check's result what it assumed about authors, so that no assumption excuses or accuses
// anyone in silence.
#pragma once

#include <span>

#include "query/essays/check/check.h"
#include "query/essays/check/outside.h"
#include "query/essays/check/prepared_submission.h"

namespace nearkin {

class JsonWriter;

// Sets `file` from the id and the author.
void NameFile(CheckedText& text);

// Fills CheckResult::same_authors and each CheckedText::file. Flags "own-work-by-name" where a
// match is not counted because of a name, "maybe-same-author" where one is counted in spite of it,
// "unknown-author" where archived work is counted for want of one, and "also-own-work" where
// counted wording is in the author's own archived work. Call it after scoring, while a SourceMatch
// numbers the submissions and then `outside`.
void ExplainAuthors(std::span<const PreparedSubmission> essays, std::span<OutsideText> outside,
                    const CheckOptions& options, CheckResult& result);

// The submissions that this one was not compared with, or null.
const SameAuthor* SameAuthorAs(const CheckResult& result, size_t submission);

// Writes null, or {basis, files} without the submission itself.
void WriteSameAuthor(const CheckResult& result, size_t submission, JsonWriter& json);

}  // namespace nearkin
