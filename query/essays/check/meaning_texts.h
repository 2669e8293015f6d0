// Which sentences of a check's texts take part in the search by meaning.
#pragma once

#include <string_view>

#include "query/essays/check/prepared_submission.h"
#include "query/essays/check/template_text.h"
#include "query/essays/meaning/sentence_text.h"

namespace nearkin {

// `scored` has been scored by words. What is left out of that score, or shared and excused, is set
// apart. A quotation that shares no wording takes part, since it may be translated.
SentenceText SubmissionSentences(TextMeaning meaning, std::string_view essay,
                                 const Wording& wording, const PreparedSubmission& prepared,
                                 const Submission& scored);
// Sets apart the template and references.
SentenceText OutsideSentences(TextMeaning meaning, std::string_view text, const Wording& wording,
                              const TemplateText& template_text);

// Sets apart what restates a sentence of a reading or a template, as any student may.
void SetApartRestated(const TextMeaning& handed_out, float least_cosine, SentenceText& text);
// Sets apart what is from this source, by its words or its leads, so that it links nobody else.
void SetApartTaken(const SourceMatch& match, const PreparedSubmission& prepared,
                   SentenceText& text);

}  // namespace nearkin
