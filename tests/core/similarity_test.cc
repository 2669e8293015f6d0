#include "core/similarity.h"

#include <algorithm>

#include "core/prefix_index.h"
#include "core/text/analyzer.h"
#include "tests/support/corpus.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

constexpr Measure kJaccard = {Metric::kJaccard};
constexpr Measure kCosine = {Metric::kCosine};
constexpr Measure kCounted = {Metric::kCosine, Weights::kCount};

std::vector<ShingleSet> SetsOf(const std::vector<std::string>& texts, Weights weights) {
  Analyzer analyzer;
  std::vector<ShingleSet> sets;
  for (const std::string& text : texts) {
    analyzer.Analyze(text);
    sets.emplace_back(analyzer.shingles(), weights);
  }
  return sets;
}

CountMin CountsOf(const std::vector<ShingleSet>& sets, size_t width) {
  CountMin counts(width, 2);
  for (const ShingleSet& set : sets) counts.Add(set.hashes());
  return counts;
}

TEST(Similarity, EqualsThatOfPlainStringsOnEveryTarget) {
  Random random(1);
  const std::vector<std::string> texts = RelatedTexts(random, 50, 150);
  const std::vector<PlainShingles> plain(texts.begin(), texts.end());
  OnEveryTarget([&] {
    for (const Measure measure : {kJaccard, kCosine, kCounted, Measure{Metric::kContainment}}) {
      const std::vector<ShingleSet> sets = SetsOf(texts, measure.weights);
      for (size_t a = 0; a < sets.size(); ++a) {
        for (size_t b = 0; b < sets.size(); ++b) {
          ASSERT_DOUBLE_EQ(Similarity(measure.metric, sets[a], sets[b]),
                           plain[a].SimilarityTo(plain[b], measure));
        }
      }
    }
  });
}

TEST(PrefixIndex, MissesNoPairThatExhaustiveSearchFinds) {
  Random random(2);
  const std::vector<std::string> texts = RelatedTexts(random, 200, 90);
  for (const Measure measure : {kJaccard, kCosine, kCounted}) {
    const std::vector<ShingleSet> sets = SetsOf(texts, measure.weights);
    for (const double threshold : {0.2, 0.5, 0.8, 1.0}) {
      for (const size_t width : {7, 50'000}) {
        PrefixIndex index(measure, threshold, CountsOf(sets, width), /*closed=*/true);
        int pairs = 0;
        for (uint32_t a = 0; a < sets.size(); ++a) {
          index.Select(sets[a]);
          const std::vector<uint64_t>& candidates = index.Candidates();
          for (uint32_t b = 0; b < a; ++b) {
            if (Similarity(measure.metric, sets[a], sets[b]) < threshold) continue;
            ++pairs;
            ASSERT_TRUE(std::ranges::binary_search(candidates, b))
                << a << " " << b << " " << threshold;
          }
          index.Insert(a);
        }
        EXPECT_GT(pairs, 10);
      }
    }
  }
}

TEST(PrefixIndex, PagesThatShareOnlyATemplateAreNoCandidates) {
  Random random(3);
  const std::string frame = Prose(random, 300);
  std::vector<std::string> pages;
  while (pages.size() < 300) pages.push_back(frame + " " + Prose(random, 50 + random.Below(20)));
  const std::vector<ShingleSet> sets = SetsOf(pages, Weights::kBinary);
  PrefixIndex index(kJaccard, 0.8, CountsOf(sets, 100'000), /*closed=*/true);
  for (uint32_t i = 0; i < sets.size(); ++i) {
    index.Select(sets[i]);
    EXPECT_EQ(index.Candidates().size(), 0u);
    index.Insert(i);
  }
}

}  // namespace
}  // namespace nearkin
