#include "query/essays/meaning/two_texts.h"

#include <utility>

#include "query/essays/meaning/finder.h"

namespace nearkin {

absl::Status CompareByMeaning(NamedText a, NamedText b, const TextOptions& text,
                              const MeaningOptions& options, Workers& workers,
                              Comparison& comparison, std::vector<std::string>& notes) {
  const TextToEncode both[] = {{a.id, a.text}, {b.id, b.text}};
  Observer unheard;
  NK_ASSIGN_OR_RETURN(std::vector<TextMeaning> meanings,
                      ReadMeanings(options, both, workers, unheard, notes));
  WordingReader reader(text);
  const Wording wording = reader.Read(a.text);
  SentenceText ours(std::move(meanings[0]), a.text, wording);
  const SentenceText theirs(std::move(meanings[1]), b.text, reader.Read(b.text));

  std::vector<uint8_t> matched(wording.size()), paired(wording.size());
  for (const Passage& passage : comparison.passages)
    FlagWords(wording.spans, passage.a, 1, matched);
  ours.SetMatched(matched);
  comparison.leads = LeadFinder(0, ours, 1, theirs, {}, options.weights).Find({});

  uint32_t& words = comparison.meaning_words.emplace();
  for (const Lead& lead : comparison.leads)
    words += FlagLeadWords(wording.spans, lead, matched, paired);
  return absl::OkStatus();
}

}  // namespace nearkin
