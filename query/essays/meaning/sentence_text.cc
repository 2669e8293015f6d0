#include "query/essays/meaning/sentence_text.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/text/code_points.h"

namespace nearkin {
namespace {

// With fewer, a sentence is a heading, a label or a cell, and alike in many honest texts.
constexpr uint32_t kLeastContentWords = 2;
// Texts that are imagined to have none of the stems, so that two texts alone give fair weights.
constexpr float kUnseenTexts = 8;
// A sentence's own subject is that of so many sentences on each side of it.
constexpr uint32_t kSubjectReach = 16;

void MakeSet(std::vector<uint64_t>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

float ShareFlagged(std::span<const uint8_t> flags, Span words) {
  const auto flagged = std::ranges::count_if(flags.subspan(words.begin, words.size()),
                                             [](uint8_t flag) { return flag != 0; });
  return static_cast<float>(flagged) / static_cast<float>(std::max(words.size(), 1u));
}

// A name is two capitalized words in a row within a sentence, since German gives any noun a
// capital.
bool IsInName(std::string_view text, const Wording& wording, uint32_t word) {
  const auto is_capitalized = [&](uint32_t i) {
    if (i == 0 || i >= wording.size() || wording.breaks[i] != Break::kNone) return false;
    size_t at = wording.spans[i].begin;
    return u_isupper(NextCodePoint(text, at)) && at < wording.spans[i].end &&
           u_islower(FirstCodePoint(text, at));
  };
  const auto joins_next = [&](uint32_t i) {
    return is_capitalized(i) && is_capitalized(i + 1) &&
           wording.spans[i].end + 1 == wording.spans[i + 1].begin;
  };
  return joins_next(word) || (word > 0 && joins_next(word - 1));
}

// Of one sentence or two.
Stems StemsIn(const SentenceText& text, Span range) {
  Stems stems;
  std::ranges::set_union(text.sentences[range.begin].stems, text.sentences[range.end - 1].stems,
                         std::back_inserter(stems));
  return stems;
}

void CompareWithinText(SentenceText& text) {
  std::vector<MeanCosine> subjects(text.size());
  for (uint32_t i = 0; i < text.size(); ++i) {
    for (uint32_t j = i + 1; j < std::min(i + 1 + kSubjectReach, text.size()); ++j) {
      const float cosine = text.meaning.Cosine(i, text.meaning, j);
      if (j == i + 1) text.sentences[i].next_cosine = cosine;
      subjects[i].Add(cosine);
      subjects[j].Add(cosine);
    }
    text.sentences[i].own_subject = subjects[i].mean();
  }
}

}  // namespace

SentenceText::SentenceText(TextMeaning text_meaning, std::string_view text, const Wording& wording)
    : meaning(std::move(text_meaning)), words(wording.words), vocabulary(words) {
  MakeSet(vocabulary);
  for (uint32_t i = 0; i < meaning.size(); ++i) {
    Sentence& sentence = sentences.emplace_back();
    sentence.words = wording.WordsIn(meaning[i].span);
    if (i > 0) {
      sentence.paragraph =
          sentences[i - 1].paragraph + (wording.breaks[sentence.words.begin] == Break::kParagraph);
    }
    uint32_t content = 0, numbers = 0;
    for (uint32_t word = sentence.words.begin; word < sentence.words.end; ++word) {
      const Stem& stem = wording.term(word);
      numbers += stem.number;
      if (stem.word_class == WordClass::kFunction) continue;
      content += !stem.number;
      sentence.stems.push_back(stem.hash);
      if (stem.number || IsInName(text, wording, word)) sentence.details.push_back(stem.hash);
    }
    MakeSet(sentence.stems);
    MakeSet(sentence.details);
    for (const uint64_t stem : sentence.stems) ++sentences_with[stem];
    sentence.set_apart = content < kLeastContentWords || 2 * numbers > sentence.words.size();
  }
  CompareWithinText(*this);
}

float SentenceText::Tokens(Span range) const {
  uint32_t tokens = 0;
  for (uint32_t i = range.begin; i < range.end; ++i) tokens += meaning[i].tokens;
  return static_cast<float>(std::max(tokens, 1u));
}

bool SentenceText::AnySetApart(Span range) const {
  return std::ranges::any_of(std::span(sentences).subspan(range.begin, range.size()),
                             &Sentence::set_apart);
}

float SentenceText::ShareKnownTo(const SentenceText& other, Span range) const {
  const Span within = Words(range);
  const auto known = std::ranges::count_if(
      std::span(words).subspan(within.begin, within.size()),
      [&](uint64_t word) { return std::ranges::binary_search(other.vocabulary, word); });
  return static_cast<float>(known) / static_cast<float>(std::max(within.size(), 1u));
}

void SentenceText::SetApart(std::span<const uint8_t> flags, float share) {
  for (Sentence& sentence : sentences)
    sentence.set_apart |= ShareFlagged(flags, sentence.words) >= share;
}

void SentenceText::SetMatched(std::span<const uint8_t> flags) {
  for (Sentence& sentence : sentences) sentence.matched = ShareFlagged(flags, sentence.words);
}

void FlagWords(std::span<const Span> words, Span bytes, uint8_t value,
               std::vector<uint8_t>& flags) {
  const Span within = WordsWithin(words, bytes);
  std::fill_n(flags.begin() + within.begin, within.size(), value);
}

uint32_t FlagLeadWords(std::span<const Span> words, const Lead& lead,
                       std::span<const uint8_t> taken, std::vector<uint8_t>& flags) {
  uint32_t added = 0;
  for (const SentencePair& pair : lead.sentences) {
    const Span within = WordsWithin(words, pair.a);
    for (uint32_t word = within.begin; word < within.end; ++word)
      added += !taken[word] && !std::exchange(flags[word], 1);
  }
  return added;
}

void StemWeights::Add(const SentenceText& text) {
  for (const auto& [stem, sentences] : text.sentences_with) ++holders_[stem];
  ++texts_;
}

float StemWeights::Of(uint64_t stem) const {
  const auto found = holders_.find(stem);
  // The two that are compared do not make it common.
  if (found == holders_.end() || found->second <= 2) return 1;
  return 1 - std::log(static_cast<float>(found->second - 1)) /
                 std::log(static_cast<float>(texts_) + kUnseenTexts);
}

float StemWeights::Shared(const SentenceText& a, Span in_a, const SentenceText& b,
                          Span in_b) const {
  Stems shared;
  std::ranges::set_intersection(StemsIn(a, in_a), StemsIn(b, in_b), std::back_inserter(shared));
  float sum = 0;
  for (const uint64_t stem : shared) {
    sum += Of(stem) / static_cast<float>(a.sentences_with.at(stem)) /
           static_cast<float>(b.sentences_with.at(stem));
  }
  return std::log1p(sum);
}

}  // namespace nearkin
