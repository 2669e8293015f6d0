#include "query/search/near_sentences.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "core/embed/whole_texts.h"
#include "indexer/indexer.h"
#include "indexer/meaning.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

constexpr uint32_t kDimensions = 48;
constexpr uint32_t kSentences = 9;

// Sentences on one subject: their cosines are about 0.2.
TextMeaning Essay(Random& random) {
  TextMeaning meaning(kDimensions);
  std::vector<float> vector(kDimensions);
  for (uint32_t i = 0; i < kSentences; ++i) {
    for (float& value : vector) value = static_cast<float>(random.Uniform() - 0.35);
    meaning.Add({{i, i + 1}, 1}, vector);
  }
  return meaning;
}

class NearSentencesTest : public testing::Test {
 protected:
  NearSentencesTest() {
    Manifest first = {.parameters = Must(ChooseParameters({.r = 2, .t = 25}))};
    first.parameters.model = "made up";
    first.parameters.dimensions = kDimensions;
    Indexer indexer(Must(Store::Open(folder_, workers_, &first)), {}, false, workers_, log_);
    const SentenceSketcher sketcher(kDimensions);
    for (int i = 0; i < 250; ++i) {
      const TextMeaning& meaning = stored_.emplace_back(Essay(random_));
      const std::string id = std::to_string(i), text = Prose(random_, kSentences);
      EXPECT_OK(indexer.Add({{{.id = id,
                               .text = text,
                               .vector = AsBytes(WholeVector(text, meaning)),
                               .sentences = sketcher.Pack(meaning)}}}));
    }
    EXPECT_OK(indexer.Finish());
    index_ = Must(Snapshot::Open(folder_));
  }

  NearSentences Find(const TextMeaning& text, const NearSentenceOptions& options) {
    return Must(FindNearSentences(*index_, {&text, 1}, options, workers_, log_))[0];
  }

  // The cosine of the best sentence of each of the nearest documents.
  std::vector<float> Exhaustive(const TextMeaning& text, size_t sentence) const {
    std::vector<float> best(stored_.size(), -1);
    for (size_t i = 0; i < stored_.size() * kSentences; ++i) {
      float& cosine = best[i / kSentences];
      cosine = std::max(cosine, text.Cosine(sentence, stored_[i / kSentences], i % kSentences));
    }
    std::ranges::sort(best, std::greater());
    best.resize(NearSentenceOptions().documents);
    return best;
  }

  Scratch scratch_;
  IndexFolder folder_ = {scratch_.Path("index")};
  Workers workers_{3};
  ProblemLog log_;
  Random random_{1};
  std::vector<TextMeaning> stored_;
  std::unique_ptr<Snapshot> index_;
};

TEST_F(NearSentencesTest, KeepTheirRecallAgainstExhaustiveCosine) {
  for (const double recall : {0.9, 1.0}) {
    double wanted = 0, found = 0;
    for (int round = 0; round < 8; ++round) {
      const TextMeaning text = Essay(random_);
      const NearSentences near = Find(text, {.recall = recall});
      for (size_t i = 0; i < text.size(); ++i) {
        const std::vector<float> best = Exhaustive(text, i);
        ASSERT_EQ(near[i].size(), best.size());
        ASSERT_TRUE(std::ranges::is_sorted(near[i], std::greater(), &NearSentence::cosine));
        for (const auto [document, sentence, cosine] : near[i]) {
          ASSERT_EQ(cosine, text.Cosine(i, stored_[document], sentence));
          ASSERT_EQ(std::ranges::count(near[i], document, &NearSentence::document), 1);
          found += cosine >= best.back();
          ++wanted;
        }
      }
    }
    EXPECT_GE(found / wanted, recall);
  }
}

TEST_F(NearSentencesTest, FindACopyUnlessItIsSkipped) {
  const NearSentence copy = Find(stored_[240], {})[4][0];
  EXPECT_EQ(std::pair(copy.document, copy.sentence), std::pair(240U, 4U));
  const auto skip = [](DocumentNumber, const StoredRecord& record) { return record.id == "240"; };
  EXPECT_LT(Find(stored_[240], {.skip = skip})[4][0].cosine, 0.9);

  DocumentReader reader(*index_);
  ASSERT_OK(reader.Read(240));
  EXPECT_EQ(Must(StoredMeaning(*index_, reader)).Encode(), stored_[240].Encode());
}

}  // namespace
}  // namespace nearkin
