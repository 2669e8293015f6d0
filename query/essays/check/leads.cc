#include "query/essays/check/leads.h"

#include <algorithm>
#include <functional>

#include "query/essays/meaning/sentence_text.h"

namespace nearkin {
namespace {

std::vector<Span> Stretches(std::span<const Span> words, std::span<const uint8_t> flags) {
  std::vector<Span> stretches;
  for (size_t word = 0; word < words.size(); ++word) {
    if (!flags[word]) continue;
    if (word == 0 || !flags[word - 1]) stretches.push_back(words[word]);
    stretches.back().end = words[word].end;
  }
  return stretches;
}

}  // namespace

void TallyLeads(std::span<const Span> words, Submission& submission) {
  // A few common words in a rewritten sentence are part of it.
  std::vector<uint8_t> taken(words.size());
  for (const auto& [span, standing] : submission.stretches)
    FlagWords(words, span, standing != Standing::kCommon, taken);

  std::vector<uint8_t> in_any(words.size());
  for (SourceMatch& match : submission.sources) {
    if (match.leads.empty()) continue;
    std::vector<uint8_t> paired(words.size());
    for (const MatchedLead& lead : match.leads) {
      for (const SentencePair& pair : lead.sentences)
        FlagWords(words, pair.a, !lead.excuse, paired);
    }
    match.evidence -= match.meaning_evidence();
    match.meaning_words = 0;
    for (size_t word = 0; word < words.size(); ++word) {
      if (!paired[word] || taken[word]) continue;
      in_any[word] = 1;
      ++match.meaning_words;
    }
    match.evidence = std::max(match.evidence, 0.0) + match.meaning_evidence();
  }
  submission.meaning = {static_cast<uint32_t>(std::ranges::count(in_any, 1)),
                        Stretches(words, in_any)};
  std::ranges::stable_sort(submission.sources, std::greater(), &SourceMatch::rank);
}

}  // namespace nearkin
