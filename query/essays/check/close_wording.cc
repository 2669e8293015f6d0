#include "query/essays/check/close_wording.h"

#include <algorithm>

#include "query/essays/check/essay_words.h"

namespace nearkin {
namespace {

// A sentence is followed this far beyond a passage. Some texts have no full stops.
constexpr uint32_t kSentenceReach = 12;

// The words that the other side has in a blank.
constexpr uint32_t kLeastBlank = 3;

// A lighter stretch does not even rank a pair.
constexpr float kLeastWeight = 1.5F;

float WeightOf(const Wording& wording, uint32_t word, const ScoringModel& model) {
  const Stem& stem = wording.term(word);
  if (stem.number) return model.number;
  const bool light =
      stem.word_class == WordClass::kFunction || stem.hiragana || IsEssayWord(wording.words[word]);
  return LengthOf(stem, model) * (light ? model.function_word : 1);
}

}  // namespace

float LengthOf(const Stem& word, const ScoringModel& model) {
  return word.word_class == WordClass::kCharacter ? model.character : 1;
}

std::vector<CloseStretch> FindStretches(Span words, std::span<const float> values,
                                        const ScoringModel& model) {
  std::vector<CloseStretch> stretches;
  CloseStretch best = {{words.begin, words.begin}, 0};
  float sum = 0;
  for (uint32_t word = words.begin; word < words.end; ++word) {
    sum += values[word - words.begin];
    if (sum > best.weight) best = {{best.words.begin, word + 1}, sum};
    if (sum > 0 && sum > best.weight - model.drop && word + 1 < words.end) continue;
    if (best.weight > kLeastWeight) stretches.push_back(best);
    best = {{word + 1, word + 1}, sum = 0};
  }
  return stretches;
}

CloseWording::CloseWording(const Wording& wording, const PairMatch& match,
                           const FoundPassage& passage, const ScoringModel& model)
    : words_(passage.a_words), partners_(words_.size(), kUnshared), values_(words_.size()) {
  for (const Run& run : passage.shared.runs) {
    for (uint32_t i = 0; i < run.a.size(); ++i) {
      if (!match.source_references.empty() && match.source_references[run.b.begin + i]) continue;
      partners_[run.a.begin + i - words_.begin] = run.b.begin + i;
    }
  }
  SetValues(wording, passage, model);
  std::vector<uint32_t> blanks;
  if (match.relation == Relation::kPeer) blanks = FindBlanks(wording, model);
  if (DropOwnSentences(wording, model)) SetValues(wording, passage, model);
  for (const uint32_t word : blanks) values_[word - words_.begin] -= model.drop;
  stretches_ = FindStretches(words_, values_, model);
}

bool CloseWording::IsInPhrase(uint32_t word) const {
  const auto follows = [&](uint32_t at) {
    return at > words_.begin && at < words_.end && shared(at) && shared(at - 1) &&
           partner(at) == partner(at - 1) + 1;
  };
  return follows(word) ? follows(word - 1) || follows(word + 1)
                       : follows(word + 1) && follows(word + 2);
}

void CloseWording::SetValues(const Wording& wording, const FoundPassage& passage,
                             const ScoringModel& model) {
  for (uint32_t word = words_.begin; word < words_.end; ++word) {
    values_[word - words_.begin] =
        WeightOf(wording, word, model) * (shared(word) ? 1 : -model.own_word);
  }
  for (const uint32_t word : passage.shared.changed_numbers) {
    values_[word - words_.begin] = -model.changed_number;
  }
}

// A copier changes words anywhere, or puts a sentence in between. Those who were given "This shows
// that" each finish the same sentence in their own way.
std::vector<uint32_t> CloseWording::FindBlanks(const Wording& wording,
                                               const ScoringModel& model) const {
  const auto goes_on = [&](uint32_t word) {
    return word < words_.end && wording.breaks[word] == Break::kNone;
  };
  // A lone "the", or one character, is in both endings by chance.
  const auto is_own = [&](uint32_t word) {
    return !shared(word) ||
           (value(word) <= model.character && goes_on(word + 1) && !shared(word + 1));
  };
  std::vector<uint32_t> blanks;
  for (uint32_t word = words_.begin + 1; word < words_.end; ++word) {
    if (shared(word) || !shared(word - 1)) continue;
    const uint32_t first = word;
    float weight = 0;
    for (; goes_on(word) && is_own(word); ++word) weight += WeightOf(wording, word, model);
    if (weight < model.blank || word == words_.end) continue;
    if (shared(word) && partner(word) <= partner(first - 1) + kLeastBlank) continue;
    // A frame may close the sentence too, as in German and Japanese.
    uint32_t end = word;
    while (goes_on(end) && shared(end)) ++end;
    if (wording.breaks[end] != Break::kNone) blanks.push_back(first);
  }
  return blanks;
}

// A reworded sentence has its source's words from end to end. "In conclusion, it can be said that"
// is shared too, but what the sentence says follows it in one piece.
bool CloseWording::IsOwnSentence(const Wording& wording, Span sentence,
                                 const ScoringModel& model) const {
  float all = 0;
  float own = 0;
  float longest = 0;
  for (uint32_t word = sentence.begin; word < sentence.end; ++word) {
    const float weight = WeightOf(wording, word, model);
    all += weight;
    if (word < words_.begin || word >= words_.end || !shared(word)) {
      longest = std::max(longest, own += weight);
    } else if (weight > model.function_word) {
      own = 0;
    }
  }
  return longest > model.own_sentence * all;
}

bool CloseWording::DropOwnSentences(const Wording& wording, const ScoringModel& model) {
  // Nearly exact wording that is evidence by itself stays, whatever sentence it was put in.
  std::vector<float> strict = values_;
  for (float& value : strict) value = value > 0 ? value : value / model.own_word;
  std::vector<uint8_t> stays(words_.size());
  for (const CloseStretch& stretch : FindStretches(words_, strict, model)) {
    if (stretch.weight < model.by_chance + model.least_evidence) continue;
    std::fill_n(&stays[stretch.words.begin - words_.begin], stretch.words.size(), 1);
  }

  const auto is_edge = [&](uint32_t word) { return wording.breaks[word] >= Break::kSentence; };
  bool dropped = false;
  Span sentence = {words_.begin, words_.begin};
  while (!is_edge(sentence.begin) && words_.begin - sentence.begin < kSentenceReach)
    --sentence.begin;
  for (; sentence.end < words_.end; sentence.begin = sentence.end) {
    ++sentence.end;
    while (!is_edge(sentence.end) && sentence.end < words_.end + kSentenceReach) ++sentence.end;
    if (!IsOwnSentence(wording, sentence, model)) continue;
    const uint32_t end = std::min(sentence.end, words_.end) - words_.begin;
    for (uint32_t i = std::max(sentence.begin, words_.begin) - words_.begin; i < end; ++i) {
      if (!stays[i]) partners_[i] = kUnshared;
    }
    dropped = true;
  }
  return dropped;
}

}  // namespace nearkin
