// The ways to combine r * t hashes into one decision, and the binomial facts behind them.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/lsh/curve.h"

namespace nearkin {

enum class Rule {
  kAndOr,     // All r agree in some one of t groups. Band tables do this.
  kOrAnd,     // Some one of r agrees in all t groups.
  kMajority,  // More than half of them all agree.
};

std::string_view Name(Rule rule);

// The chance that the rule accepts a pair on which one hash agrees with probability p.
double AcceptProbability(Rule rule, Bands bands, double p);

// The chance of at least `successes` in `trials` tries, each with chance p.
double BinomialTail(uint64_t trials, uint64_t successes, double p);

// The one-sided Clopper-Pearson bound: the least p that so many successes leave credible.
double LowerConfidenceBound(uint64_t trials, uint64_t successes, double confidence);

}  // namespace nearkin
