#include "query/essays/check/counting.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace nearkin {
namespace {

// Where nothing counts, fewer shared words in a row are not worth showing.
constexpr uint32_t kLeastShown = 3;
// An edit of so many words counts with its neighbours, or a thesaurus would halve a score.
constexpr uint32_t kMostEdited = 3;

// Puts stretches in order, and gives a word that several have to the first of them. Several words
// can also come from one character.
void MakeDisjoint(std::vector<Stretch>& stretches) {
  std::ranges::sort(stretches, {},
                    [](Stretch one) { return std::pair(one.span.begin, one.standing); });
  uint32_t reach = 0;
  size_t kept = 0;
  for (Stretch stretch : stretches) {
    if (stretch.span.end <= reach) continue;
    stretch.span.begin = std::max(stretch.span.begin, reach);
    reach = stretch.span.end;
    stretches[kept++] = stretch;
  }
  stretches.resize(kept);
}

class PassageCounter {
 public:
  PassageCounter(const PairEvidence& pair, size_t passage, bool enough)
      : pair_(pair),
        passage_(pair.close().match->passages[passage]),
        taken_(passage_.a_words.size()) {
    const CloseWording& wording = pair.close().passages[passage];
    for (size_t stretch = 0; stretch < wording.stretches().size(); ++stretch) {
      // Classmates on one subject share weak stretches anyway.
      const bool strong = pair.excess(passage, stretch) > 0 || !pair.heeds_class();
      if (pair.relation() != Relation::kReading && !(enough && strong)) continue;
      const std::span<const Rarity> rarity = pair.rarity(passage, stretch);
      const Span words = wording.stretches()[stretch].words;
      for (uint32_t word = words.begin; word < words.end; ++word) {
        taken_[word - passage_.a_words.begin] =
            wording.shared(word) && !pair.IsInForm(word) && (rarity.empty() || !rarity[word].stock);
      }
    }
  }

  void AddTo(Finding& finding) const {
    MatchedPassage shown = {passage_};
    std::array<uint32_t, static_cast<size_t>(Standing::kTemplate)> counts = {};
    std::optional<Standing> last;
    const Run* before = nullptr;
    for (const Run& run : passage_.shared.runs) {
      for (uint32_t word = run.a.begin; word < run.a.end; ++word) {
        const std::optional<Standing> standing = StandingOf(word, run);
        const bool same = std::exchange(last, standing) == standing;
        if (!standing) continue;
        const Span a = pair_.submission().wording.spans[word];
        const Span b = pair_.close().match->source_spans[run.b.begin + (word - run.a.begin)];
        if (!same || word == run.a.begin) {
          shown.b_shared.push_back({b, *standing});
          if (!same || standing == Standing::kCommon || !IsEdit(*before, run)) {
            finding.shared.push_back({{word, word}, *standing});
            shown.a_shared.push_back({a, *standing});
          } else {
            shown.a_changed.push_back(pair_.submission().wording.Bytes({before->a.end, word}));
          }
        }
        counts[static_cast<size_t>(*standing)] +=
            word + 1 - std::exchange(finding.shared.back().span.end, word + 1);
        shown.a_shared.back().span.end = a.end;
        shown.b_shared.back().span.end = b.end;
      }
      before = &run;
    }
    if (shown.a_shared.empty()) return;
    MakeDisjoint(shown.a_shared);
    MakeDisjoint(shown.b_shared);
    shown.counted_words = counts[static_cast<size_t>(Standing::kCounted)];
    if (shown.counted_words == 0) {
      shown.standing = static_cast<Standing>(std::ranges::max_element(counts) - counts.begin());
    }
    finding.match.counted_words += shown.counted_words;
    finding.match.passages.push_back(std::move(shown));
  }

 private:
  // Nothing if the word is not shown with this source.
  std::optional<Standing> StandingOf(uint32_t word, const Run& run) const {
    const bool taken = taken_[word - passage_.a_words.begin];
    if (pair_.IsCreditedElsewhere(word) || (!taken && run.a.size() < kLeastShown)) return {};
    if (pair_.submission().quoted(word)) return Standing::kQuoted;
    if (pair_.relation() == Relation::kReading) return Standing::kReading;
    if (!taken) return Standing::kCommon;
    return pair_.relation() == Relation::kOwn ? Standing::kOwn : Standing::kCounted;
  }

  // Whether the few words between two runs of one sentence are an edit. Classmates on one subject
  // have many words in common, so there they must also stand in for as few of the source's.
  bool IsEdit(const Run& before, const Run& after) const {
    const auto is_short = [](uint32_t begin, uint32_t end) {
      return begin < end && end - begin <= kMostEdited;
    };
    if (!is_short(before.a.end, after.a.begin)) return false;
    if (pair_.heeds_class() && !is_short(before.b.end, after.b.begin)) return false;
    const PreparedSubmission& submission = pair_.submission();
    const Wording& wording = submission.wording;
    for (uint32_t word = before.a.end;; ++word) {
      if (wording.breaks[word] >= Break::kSentence || wording.FollowsCut(word)) return false;
      if (word == after.a.begin) return true;
      if (wording.term(word).number || submission.quoted(word) || pair_.IsCreditedElsewhere(word))
        return false;
    }
  }

  const PairEvidence& pair_;
  const FoundPassage& passage_;
  std::vector<uint8_t> taken_;  // By word: whether it is taken from this source.
};

}  // namespace

Finding CountWords(const PairEvidence& pair, bool enough) {
  const PairMatch& match = *pair.close().match;
  Finding finding = {
      .match = {.text = match.text, .jaccard = match.jaccard, .cosine = match.cosine}};
  if (match.relation != Relation::kOwn) finding.match.evidence = pair.words();
  for (size_t passage = 0; passage < match.passages.size(); ++passage) {
    PassageCounter(pair, passage, enough).AddTo(finding);
  }
  return finding;
}

}  // namespace nearkin
