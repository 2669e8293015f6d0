#include "query/essays/meaning/sentence_text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace nearkin {
namespace {

// With fewer, a sentence is a heading, a label or a cell, and alike in many honest texts.
constexpr uint32_t kLeastContentWords = 2;
// Texts that are imagined to have none of the stems, so that two texts alone give fair weights.
constexpr float kUnseenTexts = 8;

void MakeSet(std::vector<uint64_t>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

float ShareFlagged(std::span<const uint8_t> flags, Span words) {
  const auto flagged = std::ranges::count_if(flags.subspan(words.begin, words.size()),
                                             [](uint8_t flag) { return flag != 0; });
  return static_cast<float>(flagged) / static_cast<float>(std::max(words.size(), 1u));
}

}  // namespace

SentenceText::SentenceText(TextMeaning text_meaning, const Wording& wording)
    : meaning(std::move(text_meaning)), words(wording.words), vocabulary(words) {
  MakeSet(vocabulary);
  std::vector<float> before;
  for (uint32_t i = 0; i < meaning.size(); ++i) {
    std::vector<float> vector = meaning.Vector(i);
    if (i > 0) {
      sentences.back().next_cosine =
          std::inner_product(vector.begin(), vector.end(), before.begin(), 0.0F);
    }
    before = std::move(vector);

    Sentence& sentence = sentences.emplace_back();
    sentence.words = {wording.WordAt(meaning[i].span.begin), wording.WordAt(meaning[i].span.end)};
    uint32_t content = 0, numbers = 0;
    for (uint32_t word = sentence.words.begin; word < sentence.words.end; ++word) {
      const Stem& stem = wording.term(word);
      numbers += stem.number;
      if (stem.word_class == WordClass::kFunction) continue;
      content += !stem.number;
      sentence.stems.push_back(stem.hash);
    }
    MakeSet(sentence.stems);
    sentence.set_apart = content < kLeastContentWords || 2 * numbers > sentence.words.size();
  }
}

float SentenceText::Tokens(Span range) const {
  uint32_t tokens = 0;
  for (uint32_t i = range.begin; i < range.end; ++i) tokens += meaning[i].tokens;
  return static_cast<float>(std::max(tokens, 1u));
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
  const auto word_at = [&](uint32_t byte) {
    return flags.begin() +
           (std::ranges::lower_bound(words, byte, {}, &Span::begin) - words.begin());
  };
  std::fill(word_at(bytes.begin), word_at(bytes.end), value);
}

void StemWeights::Add(const SentenceText& text) {
  Stems stems;
  for (const auto& sentence : text.sentences)
    stems.insert(stems.end(), sentence.stems.begin(), sentence.stems.end());
  MakeSet(stems);
  for (const uint64_t stem : stems) ++holders_[stem];
  ++texts_;
}

float StemWeights::Of(uint64_t stem) const {
  const auto found = holders_.find(stem);
  // The two that are compared do not make it common.
  if (found == holders_.end() || found->second <= 2) return 1;
  return 1 - std::log(static_cast<float>(found->second - 1)) /
                 std::log(static_cast<float>(texts_) + kUnseenTexts);
}

float StemWeights::Overlap(const Stems& a, const Stems& b) const {
  float shared = 0, in_a = 1, in_b = 1;
  for (const uint64_t stem : a) {
    if (std::ranges::binary_search(b, stem)) shared += Of(stem);
  }
  if (shared == 0) return 0;
  for (const uint64_t stem : a) in_a += Of(stem);
  for (const uint64_t stem : b) in_b += Of(stem);
  return shared / std::sqrt(in_a * in_b);
}

}  // namespace nearkin
