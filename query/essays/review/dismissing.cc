#include "query/essays/review/dismissing.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "query/essays/align/pairing.h"
#include "query/essays/check/leads.h"

namespace nearkin {
namespace {

// Cuts a counted stretch where its words change standing, and gives how many were dismissed.
// `text` begins at byte `offset`.
template <typename IsDismissed>
uint32_t AppendCut(const FoldedText& text, Span words, uint32_t offset, IsDismissed is_dismissed,
                   std::vector<Stretch>& out) {
  const size_t first = out.size();
  uint32_t dismissed = 0;
  for (uint32_t word = words.begin; word < words.end; ++word) {
    const Span bytes = {offset + text.bytes(word).begin, offset + text.bytes(word).end};
    const Standing standing = is_dismissed(word) ? Standing::kDismissed : Standing::kCounted;
    // Several words can come from one character.
    if (out.size() == first ||
        (out.back().standing != standing && out.back().span.end <= bytes.begin)) {
      out.push_back({bytes, standing});
    }
    out.back().span.end = bytes.end;
    dismissed += out.back().standing == Standing::kDismissed;
  }
  return dismissed;
}

// Replaces each counted stretch with what `cut` appends.
template <typename Cut>
void CutCounted(std::vector<Stretch>& stretches, Cut cut) {
  for (const Stretch& stretch : std::exchange(stretches, {})) {
    if (stretch.standing == Standing::kCounted) {
      cut(stretch);
    } else {
      stretches.push_back(stretch);
    }
  }
}

template <typename IsDismissed>
uint32_t CutEssay(const FoldedText& essay, IsDismissed is_dismissed,
                  std::vector<Stretch>& stretches) {
  uint32_t dismissed = 0;
  CutCounted(stretches, [&](const Stretch& stretch) {
    dismissed += AppendCut(essay, essay.WordsIn(stretch.span), 0, is_dismissed, stretches);
  });
  return dismissed;
}

// Each stretch of the source is a run of words that the essay has too, and follows it there.
void CutSource(const WordFlags& dismissed, const FoldedText& essay, std::string_view source,
               const TextOptions& options, MatchedPassage& passage) {
  CutCounted(passage.b_shared, [&](Stretch stretch) {
    if (passage.counted_words == 0) {
      return passage.b_shared.push_back({stretch.span, Standing::kDismissed});
    }
    const FoldedText run(source.substr(stretch.span.begin, stretch.span.size()), options);
    const std::vector<Span> places = essay.Find(run, essay.WordsIn(passage.a));
    if (places.empty()) return passage.b_shared.push_back(stretch);
    const auto is_dismissed = [&](uint32_t word) {
      return std::ranges::all_of(
          places, [&](Span place) { return dismissed[essay.Counterpart(run, word, place.begin)]; });
    };
    AppendCut(run, {0, run.size()}, stretch.span.begin, is_dismissed, passage.b_shared);
  });
}

}  // namespace

void FlagCounted(const SourceMatch& match, const FoldedText& essay, WordFlags& counted) {
  for (const MatchedPassage& passage : match.passages) {
    for (const auto& [bytes, standing] : passage.a_shared) {
      if (standing != Standing::kCounted) continue;
      const Span words = essay.WordsIn(bytes);
      std::fill_n(counted.begin() + words.begin, words.size(), 1);
    }
  }
}

void DismissWords(const WordFlags& dismissed, const FoldedText& essay, const CheckResult& result,
                  SourceMatch& match) {
  const uint32_t before = match.counted_words;
  for (MatchedPassage& passage : match.passages) {
    uint32_t gone = CutEssay(
        essay, [&](uint32_t word) { return dismissed[word]; }, passage.a_shared);
    if (gone == 0) continue;
    const bool all =
        std::ranges::count(passage.a_shared, Standing::kCounted, &Stretch::standing) == 0;
    gone = all ? passage.counted_words : std::min(gone, passage.counted_words);
    if (all) passage.standing = Standing::kDismissed;
    passage.counted_words -= gone;
    match.counted_words -= gone;
    CutSource(dismissed, essay, result.texts[match.text].text, result.text_options, passage);
  }
  if (before == 0) return;
  const double by_words = match.evidence - match.meaning_evidence();
  match.evidence = by_words * match.counted_words / before + match.meaning_evidence();
}

bool IsLeadWithin(const MatchedLead& lead, const FoldedText& essay, Span words) {
  const Span own = essay.WordsIn(lead.a);
  return !lead.excuse && 2 * Common(own, words) >= own.size();
}

void Recount(const FoldedText& essay, Submission& submission) {
  WordFlags counted(essay.size());
  for (const SourceMatch& match : submission.sources) FlagCounted(match, essay, counted);
  WordCounts& words = submission.words;
  const uint32_t gone =
      std::min(words.counted,
               CutEssay(
                   essay, [&](uint32_t word) { return !counted[word]; }, submission.stretches));
  words.counted -= gone;
  words.dismissed += gone;

  submission.score = submission.ShareOf(words.counted);
  for (SourceMatch& match : submission.sources)
    match.score = submission.ShareOf(match.counted_words);
  if (submission.meaning) TallyLeads(essay.spans(), submission);
  std::ranges::stable_sort(submission.sources, std::greater(), &SourceMatch::rank);
}

}  // namespace nearkin
