#include <string>
#include <utility>
#include <vector>

#include "core/text/signs.h"
#include "query/corpus/dedup/keep_rank.h"
#include "tests/support/targets.h"
#include "tests/support/testing.h"

namespace nearkin {
namespace {

using TextPairs = std::vector<std::pair<std::string, std::string>>;

TEST(Signs, TellApartTextsWithTheSameWords) {
  for (const auto& [a, b] : TextPairs{{"C Programming", "C++ Programming"},
                                      {"C#", "C++"},
                                      {"12 + 7", "12 - 7"},
                                      {"12 * 7", "12 / 7"},
                                      {"-5 degrees", "5 degrees"},
                                      {"it is -x", "it is x"},
                                      {"-5 and 3", "5 and -3"},
                                      {"x < y", "x > y"},
                                      {"x<=y", "x>=y"},
                                      {"a != b", "a = b"},
                                      {"$5", "€5"},
                                      {"5%", "5"},
                                      {"1/2", "1.2"},
                                      {"take .5 mg", "take 5 mg"},
                                      {"blood type O-", "blood type O"},
                                      {"(1+2)*3", "1+(2*3)"},
                                      {"10²", "102"},
                                      {"x²3", "x²³"},
                                      {"5! + 1", "5 + 1"},
                                      {"What is 5!?", "What is 5?"},
                                      {"if (!done)", "if (done)"},
                                      {"great :)", "great :("},
                                      {"great :-)", "great :-("},
                                      {"fine 👍", "fine 👎"}}) {
    EXPECT_NE(SignsOf(a), SignsOf(b)) << a << " and " << b;
  }
}

TEST(Signs, AreNotPunctuationOrLayout) {
  for (const auto& [a, b] : TextPairs{{"red", "Red!"},
                                      {"Happy 2020!", "happy 2020"},
                                      {"see:(a)", "see a"},
                                      {"12+7", "12 ＋ 7?"},
                                      {"12 - 7", "12 − 7"},
                                      {"well-known", "well known"},
                                      {"one - two", "one, two"},
                                      {"“it’s (so)”", "it's so..."},
                                      {"> > one\n> two", "one two"},
                                      {"# Title\n- one\n* two", "Title\n=====\none two"},
                                      {"Acme <ACM> rose", "Acme ACM rose"}}) {
    EXPECT_EQ(SignsOf(a), SignsOf(b)) << a << " and " << b;
  }
}

// A search from each of these characters to the end of its run would take minutes.
TEST(Signs, AreFoundBeyondALongRunOnEveryTarget) {
  OnEveryTarget([] {
    for (const char filler : std::string_view(" \n.>(%")) {
      const std::string padding(200'000, filler);
      EXPECT_NE(SignsOf("1" + padding + "x + 2"), SignsOf("1" + padding + "x - 2")) << filler;
    }
  });
}

absl::StatusOr<std::string> Rank(std::string_view value, KeepOrder::By by = KeepOrder::By::kMin) {
  Document document;
  document.extra = value;
  std::string key;
  NK_RETURN_IF_ERROR(PutRank(key, document, {by, "q"}, /*reference=*/false));
  return key;
}

TEST(KeepRank, OrdersNumbersByTheirExactValue) {
  const std::vector<std::string> ascending = {"-inf",
                                              "-1e400",
                                              "-10",
                                              "-9.51",
                                              "-9.5",
                                              "-1e-400",
                                              "0",
                                              "0,125",
                                              "13%",
                                              "0.2",
                                              "0.20000000000000000001",
                                              "9",
                                              " 10 ",
                                              "900,5",
                                              "1200,25",
                                              "1,234.5",
                                              "1.235,5",
                                              "12 345",
                                              "1,000,000",
                                              "1700000000000000001",
                                              "1700000000000000002",
                                              "+2E+18",
                                              "Infinity"};
  for (size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_LT(Must(Rank(ascending[i - 1])), Must(Rank(ascending[i]))) << ascending[i];
    EXPECT_GT(Must(Rank(ascending[i - 1], KeepOrder::By::kMax)),
              Must(Rank(ascending[i], KeepOrder::By::kMax)));
  }
  for (const auto& [a, b] : TextPairs{{"1.50", "15e-1"}, {"-0.0", "0"}, {"007", "7"}, {"NaN", ""}})
    EXPECT_EQ(Must(Rank(a)), Must(Rank(b))) << a;
  EXPECT_LT(Must(Rank("1e9")), Must(Rank("2026-01-02")));
  EXPECT_ERROR(Rank("1,200"), "decimals or thousands");
}

}  // namespace
}  // namespace nearkin
