#include "query/essays/check/meaning_texts.h"

#include <algorithm>
#include <utility>

#include "query/essays/check/bibliography.h"
#include "query/essays/meaning/neighbours.h"

namespace nearkin {
namespace {

// A sentence with this share of handed-out words means much the same whoever writes it.
constexpr float kLeftOutShare = 0.4F;
// The same for words that are shared with some text, and excused.
constexpr float kSharedShare = 0.5F;

}  // namespace

SentenceText SubmissionSentences(TextMeaning meaning, std::string_view essay,
                                 const Wording& wording, const PreparedSubmission& prepared,
                                 const Submission& scored) {
  SentenceText text(std::move(meaning), essay, wording);
  std::vector<uint8_t> marked, excused(wording.size()), matched(wording.size());
  for (const Standing mark : prepared.marks) marked.push_back(IsLeftOut(mark));
  for (const auto& [span, standing] : scored.stretches) {
    FlagWords(prepared.spans, span, 1, matched);
    FlagWords(prepared.spans, span, standing != Standing::kCounted, excused);
  }
  text.SetApart(marked, kLeftOutShare);
  text.SetApart(excused, kSharedShare);
  text.SetMatched(matched);
  return text;
}

SentenceText OutsideSentences(TextMeaning meaning, std::string_view text, const Wording& wording,
                              const TemplateText& template_text) {
  SentenceText sentences(std::move(meaning), text, wording);
  std::vector<uint8_t> marked = template_text.Cover(wording.words);
  FlagReferences(text, wording, marked);
  sentences.SetApart(marked, kLeftOutShare);
  return sentences;
}

void SetApartRestated(const TextMeaning& handed_out, float least_cosine, SentenceText& text) {
  const std::vector<float> nearest = NearestCosines(text.meaning, handed_out);
  for (uint32_t i = 0; i < text.size(); ++i)
    text.sentences[i].set_apart |= nearest[i] >= least_cosine;
}

void SetApartTaken(const SourceMatch& match, const PreparedSubmission& prepared,
                   SentenceText& text) {
  std::vector<uint8_t> taken(prepared.spans.size());
  for (const MatchedPassage& passage : match.passages) {
    for (const auto& [span, standing] : passage.a_shared) {
      if (standing != Standing::kCommon) FlagWords(prepared.spans, span, 1, taken);
    }
  }
  for (const MatchedLead& lead : match.leads) {
    for (const SentencePair& pair : lead.sentences) FlagWords(prepared.spans, pair.a, 1, taken);
  }
  text.SetApart(taken, kSharedShare);
}

}  // namespace nearkin
