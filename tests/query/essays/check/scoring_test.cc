#include "query/essays/check/scoring.h"

#include <string>
#include <vector>

#include "query/essays/check/matching.h"
#include "query/essays/check/submissions.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

// A class that is matched once, and can then be scored again and again.
class MatchedClass {
 public:
  explicit MatchedClass(const std::vector<std::string>& texts) : essays_(texts.size()) {
    result_.submissions.resize(texts.size());
    for (uint32_t i = 0; i < texts.size(); ++i) {
      result_.texts.push_back({.text = texts[i]});
      essays_[i].party = i;
    }
    const TemplateText no_template;
    EXPECT_OK(PrepareSubmissions({}, no_template, essays_, workers_, log_, result_));
    for (size_t kind = 0; kind < tables_.size(); ++kind) {
      tables_[kind].Build(static_cast<PhraseKind>(kind), essays_);
      tables_[kind].AddHolders(essays_, /*peers=*/true, {});
    }
    const ClassSearch search = {essays_, tables_, no_template, {},  false,
                                false,   false,   workers_,    log_};
    matches_ = Must(MatchClass(search, model_.alignment, {}, nullptr));
  }

  const ClassMatches& matches() const { return matches_; }

  // Into the same submissions each time, so that anything left from an earlier call shows.
  std::vector<Submission> Score(const ClassMatches& matches) {
    EXPECT_OK(
        ScoreClass(essays_, tables_, matches, 0, model_.scoring, workers_, result_.submissions));
    return result_.submissions;
  }

 private:
  const CheckModel model_;
  Workers workers_{1};
  ProblemLog log_;
  std::vector<PreparedSubmission> essays_;
  PhraseTables tables_;
  CheckResult result_;
  ClassMatches matches_;
};

std::vector<uint32_t> Counted(const std::vector<Submission>& scored) {
  std::vector<uint32_t> counted;
  for (const Submission& one : scored) counted.push_back(one.words.counted);
  return counted;
}

TEST(ScoreClass, ForgetsWhatIsTakenOutOfTheMatchesAndNothingElse) {
  Random random(1);
  const std::string first = Prose(random, 20), second = Prose(random, 25), both = Prose(random, 60);
  const auto essay = [&](const std::vector<std::string>& pieces) {
    std::string text;
    for (const std::string& piece : pieces) text += piece + ".\n\n" + Prose(random, 65) + ".\n\n";
    return text;
  };
  MatchedClass matched(
      {essay({first, second, both}), essay({second, first}), essay({both}), essay({both})});
  const std::vector<Submission> before = matched.Score(matched.matches());
  ASSERT_EQ(Counted(before), (std::vector<uint32_t>{105, 45, 60, 60}));

  ClassMatches fewer = matched.matches();
  ASSERT_EQ(fewer[0].size(), 3u);
  fewer[0][0].passages.erase(fewer[0][0].passages.begin());
  EXPECT_EQ(Counted(matched.Score(fewer)), (std::vector<uint32_t>{85, 45, 60, 60}));

  // Another classmate still has the same words.
  fewer[0].pop_back();
  EXPECT_EQ(Counted(matched.Score(fewer)), (std::vector<uint32_t>{85, 45, 60, 60}));

  fewer[0].clear();
  const std::vector<Submission> cleared = matched.Score(fewer);
  EXPECT_EQ(Counted(cleared), (std::vector<uint32_t>{0, 45, 60, 60}));
  EXPECT_EQ(cleared[0].score, 0);
  EXPECT_TRUE(cleared[0].sources.empty() && cleared[0].stretches.empty());

  const std::vector<Submission> restored = matched.Score(matched.matches());
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(restored[i].score, before[i].score);
    EXPECT_EQ(restored[i].stretches, before[i].stretches);
    EXPECT_EQ(restored[i].evidence(), before[i].evidence());
  }
}

}  // namespace
}  // namespace nearkin
