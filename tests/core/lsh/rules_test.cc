#include "core/lsh/rules.h"

#include <bit>
#include <cmath>

#include "tests/support/testing.h"

namespace nearkin {
namespace {

TEST(Rules, GiveTheTextbookErrorRates) {
  const auto expect = [](Rule rule, Bands bands, double false_negative, double false_positive) {
    EXPECT_NEAR(1 - AcceptProbability(rule, bands, 0.6), false_negative, 0.005);
    EXPECT_NEAR(AcceptProbability(rule, bands, 0.4), false_positive, 0.005);
  };
  for (const Rule rule : {Rule::kAndOr, Rule::kOrAnd, Rule::kMajority}) {
    expect(rule, {1, 1}, 0.4, 0.4);
  }
  expect(Rule::kAndOr, {5, 30}, 0.09, 0.27);
  expect(Rule::kOrAnd, {5, 30}, 0.27, 0.09);
  expect(Rule::kMajority, {1, 99}, 0.02, 0.02);
}

TEST(Rules, EqualTheSumOverEveryOutcome) {
  for (const double p : {0.0, 0.01, 0.3, 0.5, 0.97, 1.0}) {
    double and_or = 0;
    double or_and = 0;
    double majority = 0;
    for (unsigned agree = 0; agree < 64; ++agree) {  // Two groups of three.
      const int count = std::popcount(agree);
      const double chance = std::pow(p, count) * std::pow(1 - p, 6 - count);
      and_or += agree % 8 == 7 || agree / 8 == 7 ? chance : 0;
      or_and += agree % 8 != 0 && agree / 8 != 0 ? chance : 0;
      majority += count > 3 ? chance : 0;
    }
    EXPECT_NEAR(AcceptProbability(Rule::kAndOr, {3, 2}, p), and_or, 1e-12);
    EXPECT_NEAR(AcceptProbability(Rule::kOrAnd, {3, 2}, p), or_and, 1e-12);
    EXPECT_NEAR(AcceptProbability(Rule::kMajority, {3, 2}, p), majority, 1e-12);
  }
  EXPECT_NEAR(AcceptProbability(Rule::kMajority, {63, 9999}, 0.5), 0.5, 1e-9);
}

TEST(LowerConfidenceBound, MatchesItsClosedForms) {
  EXPECT_GE(LowerConfidenceBound(59, 59, 0.95), 0.95);
  EXPECT_LT(LowerConfidenceBound(58, 58, 0.95), 0.95);
  EXPECT_NEAR(LowerConfidenceBound(1000, 1000, 0.95), std::pow(0.05, 1e-3), 1e-9);
  EXPECT_NEAR(LowerConfidenceBound(20, 1, 0.95), 1 - std::pow(0.95, 0.05), 1e-9);
  EXPECT_EQ(LowerConfidenceBound(20, 0, 0.95), 0);
  EXPECT_EQ(LowerConfidenceBound(0, 0, 0.95), 0);
}

}  // namespace
}  // namespace nearkin
