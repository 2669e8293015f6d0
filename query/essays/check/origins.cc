#include "query/essays/check/origins.h"

#include <algorithm>

#include "query/essays/check/phrases.h"

namespace nearkin {
namespace {

// One or two may be a date or a slip. A decimal is two.
constexpr size_t kLeastOwnNumbers = 5;

WordOrigin OriginOf(const CloseMatch& close, size_t passage, size_t stretch,
                    const ScoringModel& model) {
  if (close.match->relation == Relation::kReading) return WordOrigin::kReading;
  if (close.match->relation == Relation::kSupplied) return WordOrigin::kSupplied;
  if (close.is_long(passage, stretch)) return WordOrigin::kLongCopy;
  return close.lengths[passage][stretch] >= model.circle_words ? WordOrigin::kCopy
                                                               : WordOrigin::kUnknown;
}

}  // namespace

CloseMatch::CloseMatch(const Wording& wording, const PairMatch& match, const ScoringModel& model)
    : match(&match) {
  float total = 0;
  float words = 0;
  size_t changed_numbers = 0;
  for (const FoundPassage& passage : match.passages) {
    const CloseWording& close = passages.emplace_back(wording, match, passage, model);
    changed_numbers += passage.shared.changed_numbers.size();
    lengths.emplace_back();
    // A student who repeats a line shares no more than the source has.
    auto left = static_cast<float>(passage.b_words.size());
    for (const CloseStretch& stretch : close.stretches()) {
      float length = 0;
      for (uint32_t word = stretch.words.begin; word < stretch.words.end; ++word) {
        length += close.shared(word) ? LengthOf(wording.term(word), model) : 0;
        words += close.shared(word) ? 1 : 0;
      }
      left -= lengths.back().emplace_back(std::min(length, left));
      if (stretch.weight > model.by_chance) total += lengths.back().back();
    }
  }
  const size_t longer = std::max<size_t>(wording.size(), match.source_spans.size());
  whole = words >= model.whole_share * static_cast<float>(longer);
  own_numbers = match.relation == Relation::kPeer && changed_numbers >= kLeastOwnNumbers;
  long_from = whole || total >= model.long_pair_words ? 0 : model.long_words;
}

Trace TraceOrigins(const Wording& wording, std::span<const PairMatch> matches, size_t first_outside,
                   std::span<const uint8_t> in_reading, const ScoringModel& model) {
  std::vector<WordOrigin> origins(wording.size(), WordOrigin::kUnknown);
  std::vector<uint32_t> archived_copies(wording.size());
  for (uint32_t word = 0; word < in_reading.size(); ++word) {
    if (in_reading[word])
      std::fill_n(&origins[word], kPhraseWords[kFiveWords], WordOrigin::kReading);
  }
  for (const PairMatch& match : matches) {
    if (match.relation == Relation::kOwn) continue;
    const CloseMatch close(wording, match, model);
    for (size_t p = 0; p < close.passages.size(); ++p) {
      const CloseWording& passage = close.passages[p];
      for (size_t s = 0; s < passage.stretches().size(); ++s) {
        const WordOrigin origin = OriginOf(close, p, s, model);
        const Span words = passage.stretches()[s].words;
        const bool copy = origin == WordOrigin::kCopy || origin == WordOrigin::kLongCopy;
        for (uint32_t word = words.begin; word < words.end; ++word) {
          archived_copies[word] += copy && match.text >= first_outside;
          if (origin <= WordOrigin::kLongCopy || passage.shared(word)) {
            origins[word] = std::max(origins[word], origin);
          }
        }
      }
    }
  }
  return {std::move(origins), std::move(archived_copies)};
}

}  // namespace nearkin
