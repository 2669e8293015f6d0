#include "report/check_report.h"

#include <algorithm>

#include "query/essays/overview/overview.h"
#include "report/check_selection.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

SourceMatch Match(uint32_t text, Span words, Span other = {}) {
  MatchedPassage passage;
  passage.a_shared = {{words}};
  passage.b = other;
  return {.text = text, .counted_words = words.size(), .passages = {passage}};
}

TEST(CheckReport, HoldsOnlyExcerptsOfAnOutsideDocument) {
  const std::string filler(1000, '.');
  const std::string book = "FIRST" + filler + "MATCHED" + filler + "LAST";
  const CheckResult result = {
      .texts = {{.text = "essay"}, {.origin = Origin::kIndex, .text = book}},
      .submissions = {{.words = {.total = 1}, .sources = {Match(1, {0, 1}, {1005, 1012})}}}};
  Workers workers(1);
  const std::string page = RenderCheckReport(result, Must(SurveyClass(result, workers)));
  EXPECT_NE(page.find("..MATCHED.."), page.npos);
  EXPECT_EQ(page.find("FIRST.."), page.npos);
  EXPECT_EQ(page.find("..LAST"), page.npos);
}

TEST(CheckReport, ExcerptsMergeAndEndBetweenCharacters) {
  std::string text;
  for (int i = 0; i < 1000; ++i) text += "😀a";
  EXPECT_EQ(Excerpts(text, {{4995, 5000}, {504, 509}, {600, 604}}),
            (std::vector<Span>{{264, 844}, {4755, 5000}}));
  EXPECT_EQ(Excerpts("é" + text, {{241, 243}}).front().begin, 0);
}

TEST(CheckReport, AWeakSourceIsLeftOutOnlyIfItAddsNoWord) {
  Submission submission = {.words = {.total = 40}};
  for (uint32_t i = 0; i < 500; ++i)
    submission.sources.push_back(Match(i, {0, i == 400 ? 21U : 20U}));
  const std::vector<const SourceMatch*> shown = SourcesToShow(submission);
  EXPECT_EQ(shown.size(), 31);
  EXPECT_EQ(shown.back()->text, 400);
}

TEST(CheckReport, AParagraphIsALineUnlessLinesAreWrapped) {
  using Starts = std::vector<uint32_t>;
  EXPECT_EQ(ParagraphStarts("\na\nb\n"), Starts{3});
  EXPECT_EQ(ParagraphStarts("a\r\nb\r\n\r\nc"), Starts{8});
  EXPECT_EQ(ParagraphStarts(std::string(200, 'a') + "\nb\n\nc"), (Starts{201, 204}));
  EXPECT_EQ(ParagraphStarts(""), Starts{});
}

TEST(CheckCsv, KeepsFormulasAsTextAndGivesAnUnreadFileNoFigures) {
  const CheckResult result = {
      .texts = {{.id = "a;=1+1\n\".txt", .author = " @x"}, {.id = "-b"}},
      .submissions = {{.score = 0}, {.status = ReadStatus::kUnread, .reason = "empty"}}};
  const std::string csv = RenderCheckCsv(result);
  EXPECT_EQ(csv.substr(csv.find('\n') + 1),
            ",\"'-b\",unread,,,,,,,,,,,,,,\"empty\",,,,,,,,,\r\n"
            "\" '@x\",\"a;'=1+1 \"\".txt\",checked,0.0000,0.0,0,0,0,0,0,0,,,,,,,,0,0,0,,,0,0,\r\n");
}

}  // namespace
}  // namespace nearkin
