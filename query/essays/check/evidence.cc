#include "query/essays/check/evidence.h"

#include <algorithm>

namespace nearkin {

PairEvidence::PairEvidence(const ClassFacts& facts, size_t submission, const CloseMatch& close)
    : facts_(facts), submission_(submission), close_(close), excess_(close.passages.size()) {
  for (size_t passage = 0; passage < excess_.size(); ++passage) {
    for (size_t stretch = 0; stretch < close.passages[passage].stretches().size(); ++stretch) {
      total_ += excess_[passage].emplace_back(Measure(passage, stretch));
    }
  }
}

float PairEvidence::ByChance() const {
  return relation() == Relation::kSupplied ? facts_.model.by_chance_supplied
                                           : facts_.model.by_chance;
}

float PairEvidence::weight() const { return total_ + std::min(strongest_, ByChance()); }

float PairEvidence::words() const {
  return kWordsPerWeight * total_ + std::min(longest_, kWordsPerWeight * ByChance());
}

bool PairEvidence::heeds_class() const {
  return !close_.whole && (relation() == Relation::kPeer ||
                           (relation() == Relation::kLibrary && facts_.has_set_text));
}

bool PairEvidence::IsCreditedElsewhere(uint32_t word) const {
  const WordOrigin origin = facts_.words[submission_].origins[word];
  return (origin == WordOrigin::kSupplied && relation() != Relation::kSupplied) ||
         (origin == WordOrigin::kReading && relation() != Relation::kReading);
}

bool PairEvidence::IsInForm(uint32_t word) const {
  return close_.own_numbers && facts_.words[submission_].among_everyone[word].of_most;
}

std::span<const Rarity> PairEvidence::RarityIn(size_t submission, size_t passage,
                                               size_t stretch) const {
  const WordFacts& words = facts_.words[submission];
  const bool is_long = close_.is_long(passage, stretch);
  if (heeds_class()) return is_long ? words.among_quoters : words.among_everyone;
  if (relation() == Relation::kLibrary && !is_long) return words.in_index;
  return {};
}

float PairEvidence::Measure(size_t passage, size_t stretch) {
  if (relation() == Relation::kReading) return 0;
  const CloseWording& wording = close_.passages[passage];
  const Span words = wording.stretches()[stretch].words;
  const std::span<const Rarity> ours = rarity(passage, stretch);
  // A misspelling makes a common line look rare on one side only.
  std::span<const Rarity> theirs;
  if (close_.match->text < facts_.words.size())
    theirs = RarityIn(close_.match->text, passage, stretch);
  // A library may well hold one page twice.
  const bool allow_trio =
      close_.lengths[passage][stretch] >= facts_.model.trio_words || !heeds_class();

  std::vector<float> values;
  values.reserve(words.size());
  // Small words in an order that nobody else has say more than a few terms of the subject.
  std::vector<float> lengths;
  lengths.reserve(words.size());
  float familiar = 0;
  for (uint32_t word = words.begin; word < words.end; ++word) {
    float share = 1;
    if (submission().quoted(word) || IsCreditedElsewhere(word) || IsInForm(word)) {
      share = 0;
    } else if (wording.shared(word) && !ours.empty()) {
      share = ours[word].Share(allow_trio);
      familiar += ours[word].familiar ? 1 : 0;
      if (!theirs.empty()) share = std::min(share, theirs[wording.partner(word)].Share(allow_trio));
      if (ours[word].topical && !wording.IsInPhrase(word)) share *= facts_.model.topical_word;
    }
    values.push_back(share * wording.value(word));
    const Stem& stem = submission().wording.term(word);
    const bool in_full = wording.shared(word) && !stem.number;
    lengths.push_back(in_full ? share * LengthOf(stem, facts_.model) : values.back());
  }
  // A student who repeats a line shares no more than the source has.
  const auto source_words = static_cast<float>(close_.match->passages[passage].b_words.size());
  const float scale = std::min(1.0F, source_words / static_cast<float>(words.size()));
  const float trust = 1 - facts_.model.familiar_cost * familiar / static_cast<float>(words.size());
  float excess = 0;
  for (const CloseStretch& rare : FindStretches(words, values, facts_.model)) {
    excess += std::max(scale * rare.weight - ByChance(), 0.0F);
    strongest_ = std::max(strongest_, trust * scale * rare.weight);
  }
  for (const CloseStretch& rare : FindStretches(words, lengths, facts_.model)) {
    total_words_ += std::max(scale * rare.weight - kWordsPerWeight * ByChance(), 0.0F);
    longest_ = std::max(longest_, trust * scale * rare.weight);
  }
  return excess;
}

}  // namespace nearkin
