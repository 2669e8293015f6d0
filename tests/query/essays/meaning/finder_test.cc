#include "query/essays/meaning/finder.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "query/essays/meaning/neighbours.h"
#include "tests/support/testing.h"
#include "tests/support/vectors.h"

namespace nearkin {
namespace {

constexpr size_t kDimensions = 256;
constexpr uint32_t kWords = 20;

using Pairs = std::vector<std::pair<Span, Span>>;  // In sentences.

// Texts of made-up words, whose sentences are given their vectors.
class Leads : public testing::Test {
 protected:
  std::vector<Vector> Unrelated(size_t count) {
    std::vector<Vector> vectors;
    while (vectors.size() < count) vectors.push_back(RandomDirection(random_, kDimensions));
    return vectors;
  }
  Vector Near(const Vector& vector, double cosine = 0.9) {
    return AtCosine(random_, vector, cosine);
  }
  static Vector Sum(Vector a, const Vector& b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] += b[i];
    return a;
  }

  SentenceText Text(const std::vector<Vector>& vectors) {
    std::string text;
    TextMeaning meaning(kDimensions);
    for (const Vector& vector : vectors) {
      const auto begin = static_cast<uint32_t>(text.size());
      text += Prose(random_, kWords) + ".";
      meaning.Add({{begin, static_cast<uint32_t>(text.size())}, 28}, vector);
      text += " ";
    }
    return {std::move(meaning), text, WordingReader().Read(text)};
  }

  std::vector<Pairs> Find(const SentenceText& a, const SentenceText& b,
                          const Company& company = {}) const {
    const auto sentences = [](const SentenceText& text, Span bytes) {
      const auto at = [&](uint32_t byte) -> uint32_t {
        return std::ranges::count_if(text.meaning.sentences(),
                                     [&](auto sentence) { return sentence.span.begin < byte; });
      };
      return Span{at(bytes.begin), at(bytes.end)};
    };
    std::vector<Pairs> found;
    for (const Lead& lead : LeadFinder(0, a, 1, b, {}, model_).Find(company)) {
      Pairs& pairs = found.emplace_back();
      for (const SentencePair& pair : lead.sentences)
        pairs.emplace_back(sentences(a, pair.a), sentences(b, pair.b));
    }
    return found;
  }

  static std::pair<Span, Span> One(uint32_t a, uint32_t b) { return {{a, a + 1}, {b, b + 1}}; }

  Random random_{1};
  MeaningModel model_;
};

TEST_F(Leads, PairSentencesThatWereSplitMergedOrMoved) {
  std::vector<Vector> essay = Unrelated(12), source = Unrelated(14);
  essay[2] = Near(source[5]);
  essay[3] = Near(Sum(source[6], source[7]));
  source[8] = Near(Sum(essay[4], essay[5]));
  essay[6] = Near(source[10]);
  essay[7] = Near(source[9]);
  const Pairs expected = {One(2, 5), {{3, 4}, {6, 8}}, {{4, 6}, {8, 9}}, One(6, 10), One(7, 9)};
  EXPECT_EQ(Find(Text(essay), Text(source)), std::vector<Pairs>{expected});
}

TEST_F(Leads, AreNeverOneSentence) {
  std::vector<Vector> essay = Unrelated(20), source = Unrelated(20);
  essay[1] = source[4];
  essay[10] = Sum(source[15], source[16]);
  source[9] = Sum(essay[17], essay[18]);
  EXPECT_TRUE(Find(Text(essay), Text(source)).empty());
}

TEST_F(Leads, StayApartAcrossTheWritersOwnSentences) {
  std::vector<Vector> essay = Unrelated(200), source = Unrelated(150);
  std::vector<Pairs> expected;
  // One lies across two of the blocks in which cosines are computed.
  for (const uint32_t first : {3, 62, 126}) {
    Pairs& pairs = expected.emplace_back();
    for (uint32_t i = 0; i < 4; ++i) {
      essay[first + i] = Near(source[140 - first + i]);
      pairs.push_back(One(first + i, 140 - first + i));
    }
  }
  EXPECT_EQ(Find(Text(essay), Text(source)), expected);
}

TEST_F(Leads, PassOverWhatIsSetApart) {
  std::vector<Vector> essay = Unrelated(12), source = Unrelated(12);
  for (const int i : {0, 1, 5, 9}) essay[i] = Near(source[i < 9 ? i : 2]);
  SentenceText a = Text(essay);
  for (int i = 2; i < 9; ++i) a.sentences[i].set_apart = true;
  EXPECT_EQ(Find(a, Text(source)), (std::vector<Pairs>{{One(0, 0), One(1, 1), One(9, 2)}}));
}

TEST_F(Leads, AreNotWhatOthersSayAsWell) {
  std::vector<Vector> essay = Unrelated(8), source = Unrelated(8);
  for (int i = 2; i < 5; ++i) essay[i] = Near(source[i], 0.6);
  const SentenceText a = Text(essay), b = Text(source);
  const std::vector<float> alone(8, model_.least_background), crowded(8, 0.75F);
  for (const float most_known_when_foreign : {-1, 1}) {
    model_.most_known_when_foreign = most_known_when_foreign;
    EXPECT_EQ(Find(a, b, {alone, alone}).size(), 1u);
    EXPECT_TRUE(Find(a, b, {crowded, crowded}).empty());
  }
}

// To a model, any two sentences of a script or notation that it does not know are alike.
TEST_F(Leads, AreNotWhatEverySentenceOfBothTextsSays) {
  const Vector noise = Unrelated(1)[0];
  std::vector<Vector> essay(30), source(30);
  for (const double cosine : {0.8, 0.9, 0.99}) {
    for (Vector& vector : essay) vector = Near(noise, cosine);
    for (Vector& vector : source) vector = Near(noise, cosine);
    for (const float most_known_when_foreign : {-1, 1}) {
      model_.most_known_when_foreign = most_known_when_foreign;
      EXPECT_TRUE(Find(Text(essay), Text(source)).empty()) << cosine;
    }
  }
}

TEST_F(Leads, AreNotAParagraphOfSentencesThatAreAllAlike) {
  const Vector noise = Unrelated(1)[0];
  std::vector<Vector> essay = Unrelated(40), source = Unrelated(40);
  for (int i = 10; i < 16; ++i) {
    essay[i] = Near(noise);
    source[i] = Near(noise);
  }
  EXPECT_TRUE(Find(Text(essay), Text(source)).empty());
}

TEST_F(Leads, EndWithTheirParagraphIfTheNextIsLessClose) {
  std::vector<Vector> essay = Unrelated(10), source = Unrelated(10);
  for (int i = 0; i < 6; ++i) essay[i] = Near(source[i], i < 3 ? 0.95 : 0.7);
  SentenceText a = Text(essay);
  EXPECT_EQ(Find(a, Text(source)).at(0).size(), 6u);
  for (uint32_t i = 3; i < a.size(); ++i) a.sentences[i].paragraph = 1;
  EXPECT_EQ(Find(a, Text(source)).at(0), (Pairs{One(0, 0), One(1, 1), One(2, 2)}));
}

TEST_F(Leads, KnowTheNamesAndNumbersOfASentence) {
  const std::string text = "Yesterday Ann Lee gave 40 Kindern, Eltern und Lehrern a map.";
  TextMeaning meaning(kDimensions);
  meaning.Add({{0, static_cast<uint32_t>(text.size())}, 20}, Unrelated(1)[0]);
  const Wording wording = WordingReader().Read(text);
  Stems expected = {wording.term(1).hash, wording.term(2).hash, wording.term(4).hash};
  std::ranges::sort(expected);
  EXPECT_EQ(SentenceText(meaning, text, wording).sentences[0].details, expected);
}

TEST_F(Leads, LeaveOutWhatIsSetApartAfterLinking) {
  const std::vector<Vector> vectors = Unrelated(6);
  SentenceText a = Text(vectors), b = Text(vectors);
  const LeadFinder finder(0, a, 1, b, {}, model_);
  a.sentences[0].set_apart = b.sentences[5].set_apart = true;
  const std::vector<Lead> leads = finder.Find({});
  ASSERT_EQ(leads.size(), 1u);
  EXPECT_EQ(leads[0].a, a.Bytes({1, 5}));
}

TEST_F(Leads, AreNotWhatWordsHaveFound) {
  const std::vector<Vector> vectors = Unrelated(6);
  SentenceText a = Text(vectors);
  const SentenceText b = Text(vectors);
  EXPECT_EQ(Find(a, b).size(), 1u);
  for (auto& sentence : a.sentences) sentence.matched = 0.8F;
  EXPECT_TRUE(Find(a, b).empty());
}

TEST_F(Leads, HaveTheBackgroundThatAnExhaustiveSearchGives) {
  const std::vector<Vector> essay = Unrelated(5);
  const SentenceText text = Text(essay);
  Neighbours neighbours(text);
  std::vector<std::vector<double>> nearest(essay.size());
  for (uint32_t other = 0; other < 40; ++other) {
    const std::vector<Vector> vectors = Unrelated(1 + other % 7);
    neighbours.Offer(other, Text(vectors).meaning);
    for (size_t i = 0; i < essay.size() && other % 10 != 0; ++i) {
      double& best = nearest[i].emplace_back(-1);
      for (const Vector& vector : vectors) best = std::max(best, PlainCosine(essay[i], vector));
    }
  }
  model_.least_background = 0.14F;
  const auto found =
      neighbours.BackgroundWithout([](uint32_t other) { return other % 10 == 0; }, model_);
  for (size_t i = 0; i < essay.size(); ++i) {
    std::ranges::sort(nearest[i], std::greater());
    for (double& cosine : nearest[i]) cosine = std::max<double>(cosine, model_.least_background);
    EXPECT_NEAR(found[i], std::accumulate(&nearest[i][0], &nearest[i][5], 0.0) / 5, 0.005);
  }
}

}  // namespace
}  // namespace nearkin
