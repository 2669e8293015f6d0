#include "query/essays/meaning/link_chains.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace nearkin {
namespace {

// From one link to the next, in sentences.
constexpr int kMostSkipped = 3;
constexpr int kLongestJump = 9;
constexpr float kCostPerSentenceJumped = 0.1F;
// A link of three sentences must be able to beat a link of two of them and a skip.
constexpr float kWorthOfMerged = 1.4F;
// A link that would take more than this from a chain is not tried, and a chain needs this much.
constexpr float kLeastWorth = 1;
// Book against book, a chain is looked for among so many links at a time.
constexpr size_t kMostLinks = 4096;

// A link, with its sentences numbered as if those set apart were not there.
struct Step {
  uint32_t link;
  int a_begin, a_end, b_begin, b_end;
  float worth;
};

std::vector<int> Renumber(const SentenceText& text) {
  std::vector<int> numbers = {0};
  for (const auto& sentence : text.sentences)
    numbers.push_back(numbers.back() + !sentence.set_apart);
  return numbers;
}

std::optional<float> CostBetween(const Step& from, const Step& to, const MeaningModel& model) {
  const int skipped = to.a_begin - from.a_end, jumped = to.b_begin - from.b_end;
  if (skipped < 0 || skipped > kMostSkipped || std::abs(jumped) > kLongestJump) return {};
  float in_b = model.jump + kCostPerSentenceJumped * static_cast<float>(std::abs(jumped));
  if (jumped >= 0) {
    in_b = std::min(in_b, model.skip * static_cast<float>(jumped));
  } else if (to.b_end > from.b_begin) {
    in_b = model.reuse;
  }
  return model.skip * static_cast<float>(skipped) + in_b;
}

// The places in `steps` of the chain that is worth most, or none.
std::vector<size_t> BestChain(std::span<const Step> steps, const MeaningModel& model) {
  constexpr size_t kNone = -1;
  std::vector<float> worth(steps.size());
  std::vector<size_t> before(steps.size(), kNone);
  for (size_t to = 0; to < steps.size(); ++to) {
    for (size_t from = to; from-- > 0;) {
      if (steps[from].a_begin + 2 + kMostSkipped < steps[to].a_begin) break;
      const std::optional<float> cost = CostBetween(steps[from], steps[to], model);
      if (!cost || worth[from] - *cost <= worth[to]) continue;
      worth[to] = worth[from] - *cost;
      before[to] = from;
    }
    worth[to] += steps[to].worth;
  }
  std::vector<size_t> chain;
  const auto best = std::ranges::max_element(worth);
  if (best == worth.end() || *best < kLeastWorth) return chain;
  for (size_t at = best - worth.begin(); at != kNone; at = before[at]) chain.push_back(at);
  std::ranges::reverse(chain);
  return chain;
}

// Takes the best chain, and then goes on with what lies on either side of it.
void AddChains(std::span<const Step> steps, const MeaningModel& model,
               std::vector<std::vector<uint32_t>>& chains) {
  while (!steps.empty()) {
    const std::span<const Step> part = steps.first(std::min(steps.size(), kMostLinks));
    const std::vector<size_t> best = BestChain(part, model);
    if (best.empty()) {
      steps = steps.subspan(part.size());
      continue;
    }
    const Step first = steps[best.front()], last = steps[best.back()];
    std::vector<Step> earlier;
    for (const Step& step : steps.first(best.front())) {
      if (step.a_end <= first.a_begin) earlier.push_back(step);
    }
    AddChains(earlier, model, chains);
    std::vector<uint32_t>& chain = chains.emplace_back();
    for (const size_t step : best) chain.push_back(steps[step].link);
    steps = {std::ranges::lower_bound(steps, last.a_end, {}, &Step::a_begin), steps.end()};
  }
}

}  // namespace

std::vector<std::vector<uint32_t>> ChainLinks(const SentenceText& a, const SentenceText& b,
                                              std::span<const SentenceLink> links,
                                              std::span<const float> odds,
                                              const MeaningModel& model) {
  const std::vector<int> in_a = Renumber(a), in_b = Renumber(b);
  std::vector<Step> steps;
  for (uint32_t i = 0; i < links.size(); ++i) {
    const SentenceLink& link = links[i];
    float worth = odds[i] + model.head_start;
    if (worth <= -kLeastWorth) continue;
    if (worth > 0 && link.a.size() + link.b.size() > 2) worth *= kWorthOfMerged;
    steps.push_back(
        {i, in_a[link.a.begin], in_a[link.a.end], in_b[link.b.begin], in_b[link.b.end], worth});
  }
  std::vector<std::vector<uint32_t>> chains;
  AddChains(steps, model, chains);
  return chains;
}

}  // namespace nearkin
