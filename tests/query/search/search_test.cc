#include <filesystem>
#include <map>
#include <set>

#include "indexer/indexer.h"
#include "indexer/upkeep.h"
#include "query/search/ranking.h"
#include "query/search/searcher.h"
#include "storage/index/crowd_reader.h"
#include "tests/support/corpus.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

class Search : public testing::Test {
 protected:
  // In three runs, so that there are merges and several segments.
  void Build(const IndexOptions& request) {
    size_t begin = 0;
    for (const size_t end : {texts_.size() / 2, texts_.size() - 5, texts_.size()}) {
      const auto indexer =
          Must(Indexer::Open({scratch_.Path("index")}, request, false, workers_, log_));
      for (; begin < end; ++begin) {
        ASSERT_OK(
            indexer->Add({{{begin % 2 ? "odd" : "", std::to_string(begin), "", texts_[begin]}}}));
      }
      ASSERT_OK(indexer->Finish());
    }
    index_ = Must(Snapshot::Open({scratch_.Path("index")}));
  }

  // Two threads take every other query, and so share the snapshot's caches.
  std::vector<Answer> Ask(const SearchOptions& request, std::span<const std::string> queries) {
    std::vector<Answer> all(queries.size());
    EXPECT_OK(workers_.ForEach(2, [&](size_t first, int) {
      Searcher searcher(*index_, Must(SearchPlan::Make(index_->parameters(), request)));
      for (size_t i = first; i < queries.size(); i += 2)
        NK_RETURN_IF_ERROR(searcher.Ask("", queries[i]));
      NK_ASSIGN_OR_RETURN(const std::deque<Answer> answers, searcher.Finish(workers_));
      for (size_t i = 0; i < answers.size(); ++i) all[first + 2 * i] = answers[i];
      return absl::OkStatus();
    }));
    return all;
  }

  // Returns the routes taken.
  std::set<Route> ExpectExhaustive(Measure measure, double threshold) {
    const std::vector<PlainShingles> plain(texts_.begin(), texts_.end());
    const std::vector<Answer> answers =
        Ask({measure.metric, measure.weights, threshold, {}, {}, 0}, texts_);
    std::set<Route> routes;
    size_t wanted = 0;
    size_t found = 0;
    for (size_t query = 0; query < texts_.size(); ++query) {
      for (const PlainShingles& other : plain)
        wanted += plain[query].SimilarityTo(other, measure) >= threshold;
      double last = 1;
      for (const Match& match : answers[query].matches) {
        EXPECT_DOUBLE_EQ(match.similarity,
                         plain[query].SimilarityTo(plain[std::stoi(match.id)], measure));
        EXPECT_TRUE(threshold <= match.similarity &&
                    match.similarity <= std::exchange(last, match.similarity));
        ++found;
      }
      routes.insert(answers[query].route);
    }
    EXPECT_GE(found, wanted * 0.999) << Name(measure.metric) << " at " << threshold;
    EXPECT_LE(found, wanted);
    return routes;
  }

  Scratch scratch_;
  Workers workers_{2};
  ProblemLog log_;
  Random random_{1};
  std::vector<std::string> texts_ = RelatedTexts(random_, 160, 400);
  std::unique_ptr<Snapshot> index_;
};

TEST_F(Search, EveryMetricAndThresholdKeepsTheRecallWhateverTheIndexWasTunedFor) {
  Build({.threshold = 0.7});
  std::set<Route> routes;
  for (const Metric metric : {Metric::kJaccard, Metric::kCosine, Metric::kContainment}) {
    for (const double threshold : {0.05, 0.4, 0.7, 1.0})
      routes.merge(ExpectExhaustive({metric}, threshold));
  }
  EXPECT_EQ(routes, (std::set{Route::kMinHash, Route::kPassages, Route::kPhrases, Route::kScan}));
  EXPECT_EQ(ExpectExhaustive({Metric::kCosine, Weights::kCount}, 0.6), std::set{Route::kScan});
}

TEST_F(Search, SimHashServesBothMetrics) {
  Build({.threshold = 0.7, .families = Families::kSimHash});
  EXPECT_EQ(ExpectExhaustive({Metric::kJaccard}, 0.7), std::set{Route::kSimHash});
  EXPECT_EQ(ExpectExhaustive({Metric::kCosine}, 0.85), std::set{Route::kSimHash});
}

TEST_F(Search, SimHashServesCountsOnlyIfItWasBuiltWithThem) {
  Build({.weights = Weights::kCount, .threshold = 0.8, .families = Families::kBoth});
  EXPECT_EQ(ExpectExhaustive({Metric::kCosine, Weights::kCount}, 0.8), std::set{Route::kSimHash});
  EXPECT_EQ(ExpectExhaustive({Metric::kCosine}, 0.8), std::set{Route::kMinHash});
}

TEST_F(Search, BandsThatAreTooFewAreNotTrusted) {
  Build({.r = 8, .t = 2});
  EXPECT_FALSE(ExpectExhaustive({Metric::kJaccard}, 0.5).contains(Route::kMinHash));
}

TEST_F(Search, SignaturesSpareTheTextOfTemplatedPages) {
  const std::string frame = Prose(random_, 100);
  for (std::string& text : texts_) text = frame + " " + Prose(random_, 200);
  Build({});
  uint64_t candidates = 0;
  uint64_t fetched = 0;
  for (const Answer& answer : Ask({}, texts_)) {
    candidates += answer.candidates - 1;
    fetched += answer.fetched - 1;
  }
  EXPECT_GT(candidates, 2000u);
  EXPECT_LT(fetched, candidates / 5);
}

// Edited copies of two letters, among unrelated texts. Many are equally close to any query.
std::vector<std::string> Crowds(Random& random) {
  const std::vector<std::string> letters[] = {RandomWords(random, 90), RandomWords(random, 60)};
  const std::vector<std::string> changes = RandomWords(random, 3);
  std::vector<std::string> texts;
  while (texts.size() < 900) {
    std::vector<std::string> words = letters[random.Below(4) / 3];
    for (uint64_t left = random.Below(4); left > 0; --left) {
      words[random.Below(words.size())] = changes[random.Below(changes.size())];
    }
    texts.push_back(random.Below(8) == 0 ? Prose(random, 50) : Join(words));
  }
  return texts;
}

TEST_F(Search, TheTopAmongNearCopiesIsThatOfExhaustiveSearchAndFewAreCompared) {
  texts_ = Crowds(random_);
  Build({});
  ASSERT_OK(Verify(*index_, workers_, log_));
  const std::vector<PlainShingles> plain(texts_.begin(), texts_.end());
  const auto queries = std::span(texts_).first(40);
  for (const Metric metric : {Metric::kJaccard, Metric::kCosine, Metric::kContainment}) {
    const auto skip = [](DocumentNumber number) { return number % 7 == 0; };
    const std::vector<Answer> answers = Ask({.metric = metric, .top = 5, .skip = skip}, queries);
    for (size_t query = 0; query < queries.size(); ++query) {
      std::vector<std::pair<double, size_t>> wanted;
      for (size_t i = 0; i < plain.size(); ++i) {
        const double similarity = plain[query].SimilarityTo(plain[i], {metric});
        if (similarity >= 0.5 && !skip(i)) wanted.emplace_back(-similarity, i);
      }
      const Answer& answer = answers[query];
      EXPECT_TRUE(answer.more ? answer.survived <= wanted.size()
                              : answer.survived == wanted.size());
      std::ranges::sort(wanted);
      wanted.resize(std::min<size_t>(wanted.size(), 5));
      std::vector<std::pair<double, size_t>> found;
      for (const Match& match : answer.matches) found.emplace_back(-match.similarity, match.number);
      EXPECT_EQ(found, wanted) << Name(metric) << " of " << query;
      // Later in the batch, short queries have cost enough to share a scan.
      if (metric == Metric::kJaccard || query == 0) {
        EXPECT_LT(answer.fetched, 120u);
      }
    }
  }
}

TEST_F(Search, ACrowdsLimitIsNeverTooLowAndNearlyAlwaysExact) {
  texts_ = Crowds(random_);
  Build({});
  std::vector<ShingleSet> sets;
  for (Analyzer analyzer; const std::string& text : texts_) {
    analyzer.Analyze(text);
    sets.emplace_back(analyzer.shingles());
  }
  CrowdReader crowds(*index_);
  size_t exact = 0;
  for (const ShingleSet& query : std::span(sets).first(30)) {
    crowds.SetQuery(query.hashes());
    for (DocumentNumber number = 0; number < sets.size(); ++number) {
      const uint64_t most = Must(crowds.MostShared(number, sets[number].size(), 0));
      ASSERT_GE(most, Overlap(query, sets[number]));
      ASSERT_GE(Must(crowds.MostShared(number, sets[number].size(), 1e9)), most);
      exact += most == Overlap(query, sets[number]);
    }
  }
  EXPECT_GT(exact, 30 * sets.size() * 8 / 10);  // An eighth are in no crowd.
}

TEST_F(Search, VeryManyCopiesAreFoundBySignatures) {
  texts_.assign(1400, Prose(random_, 20));
  texts_[0] = Prose(random_, 20);
  Build({});
  const Answer answer = Ask({.top = 0}, std::span(texts_).last(1))[0];
  EXPECT_EQ(answer.route, Route::kSignatures);
  EXPECT_EQ(answer.matches.size(), texts_.size() - 1);
}

TEST_F(Search, AShortQueryFindsItsShinglesHoweverScatteredWithoutReadingOtherTexts) {
  for (const int shingle : {3, 5, 8}) {
    SCOPED_TRACE(shingle);
    // A query of 16 shingles. Text i holds i % 17 of them, each apart from the others.
    const std::vector<std::string> words = RandomWords(random_, 15 + shingle);
    texts_.clear();
    for (size_t i = 0; i < 600; ++i) {
      std::string& text = texts_.emplace_back(Prose(random_, 1 + random_.Below(300)));
      for (size_t held = 0; i < 51 && held < i % 17; ++held) {
        const auto first = words.begin() + (i + 5 * held) % 16;
        text += fmt::format(" {} {}", Join({first, first + shingle}), Prose(random_, 1));
      }
    }
    std::filesystem::remove_all(scratch_.Path("index"));
    Build({.shingle = shingle});
    const Answer answer = Ask({.metric = Metric::kContainment, .top = 0}, {{Join(words)}})[0];
    EXPECT_EQ(answer.route, Route::kPhrases);
    EXPECT_EQ(answer.matches.size(), 3 * 9u);
    for (const Match& match : answer.matches) EXPECT_EQ(match.similarity, match.number % 17 / 16.0);
    EXPECT_LT(answer.fetched, 90u);
  }
}

TEST_F(Search, TopAndLabelNarrowTheMatches) {
  std::ranges::fill(texts_, "the same text");
  Build({});
  const Answer answer = Ask({.label = "odd", .top = 2}, std::span(texts_).first(1))[0];
  ASSERT_EQ(answer.matches.size(), 2u);
  EXPECT_EQ(answer.matches[0].id, "1");
  EXPECT_EQ(answer.matches[1].id, "3");
  // The others' names alone were kept, and they are still found.
  EXPECT_EQ(Ask({.top = 0}, std::span(texts_).first(1))[0].matches.size(), texts_.size());
  EXPECT_TRUE(answer.more);
  EXPECT_EQ(answer.survived, 2 + Ranking::kCounted);
}

}  // namespace
}  // namespace nearkin
