#include "core/lsh/rules.h"

#include <algorithm>
#include <cmath>

namespace nearkin {

std::string_view Name(Rule rule) {
  constexpr std::string_view kNames[] = {"and-or", "or-and", "majority"};
  return kNames[static_cast<int>(rule)];
}

double AcceptProbability(Rule rule, Bands bands, double p) {
  if (rule == Rule::kAndOr) return CandidateProbability(bands, p);
  if (rule == Rule::kOrAnd) return std::pow(1 - std::pow(1 - p, bands.r), bands.t);
  const uint64_t hashes = static_cast<uint64_t>(bands.r) * bands.t;
  return BinomialTail(hashes, hashes / 2 + 1, p);
}

double BinomialTail(uint64_t trials, uint64_t successes, double p) {
  if (successes > trials) return 0;
  if (successes == 0 || p >= 1) return 1;
  if (p <= 0) return 0;
  // Terms are taken relative to the largest, and outwards from it, so that none overflows.
  const auto n = static_cast<double>(trials);
  const uint64_t mode = std::min(trials, static_cast<uint64_t>((n + 1) * p));
  const auto next_over_this = [&](uint64_t k) {
    return (n - static_cast<double>(k)) / static_cast<double>(k + 1) * p / (1 - p);
  };
  constexpr double kNegligible = 1e-300;
  double tail = 0;
  double rest = 0;
  double term = 1;
  for (uint64_t k = mode; term > kNegligible; term *= next_over_this(k++)) {
    (k >= successes ? tail : rest) += term;
  }
  term = 1;
  for (uint64_t k = mode; k > 0 && term > kNegligible;) {
    term /= next_over_this(--k);
    (k >= successes ? tail : rest) += term;
  }
  return tail / (tail + rest);
}

double LowerConfidenceBound(uint64_t trials, uint64_t successes, double confidence) {
  double low = 0;
  double high = 1;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (BinomialTail(trials, successes, middle) <= 1 - confidence ? low : high) = middle;
  }
  return low;
}

}  // namespace nearkin
