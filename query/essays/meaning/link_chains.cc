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
// A link that would take more than this from a chain is not tried, and a chain needs this much.
constexpr float kLeastWorth = 1;
// A link at either end of a chain goes if its log odds are this far under the mean, and under 0.
constexpr float kWeakerThanMean = 3;
// A chain is cut between paragraphs if the mean cosines before and after differ by this much.
constexpr float kOtherCloseness = 0.12F;
// Book against book, a chain is looked for among so many links at a time.
constexpr size_t kMostLinks = 4096;

// A link, with its sentences numbered as if those set apart were not there.
struct Step {
  uint32_t link;
  int a_begin, a_end, b_begin, b_end;
  uint32_t paragraph;  // In `a`.
  float cosine;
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

// A close translation must not take in a neighbouring sentence that is merely on its subject.
std::span<const size_t> WithoutWeakEnds(std::span<const size_t> chain, std::span<const Step> steps,
                                        const MeaningModel& model) {
  float mean = 0;
  for (const size_t step : chain) mean += steps[step].worth / static_cast<float>(chain.size());
  const float least = std::min(mean - kWeakerThanMean, model.head_start);
  while (steps[chain.front()].worth < least) chain = chain.subspan(1);
  while (steps[chain.back()].worth < least) chain = chain.first(chain.size() - 1);
  return chain;
}

LinkChain Describe(std::span<const size_t> places, std::span<const Step> steps,
                   const MeaningModel& model) {
  LinkChain chain;
  for (size_t i = 0; i < places.size(); ++i) {
    const Step& step = steps[places[i]];
    const float cost = i == 0 ? 0 : CostBetween(steps[places[i - 1]], step, model).value_or(0);
    chain.links.push_back(step.link);
    chain.worth += step.worth - cost;
    chain.in_step += i > 0 && cost == 0;
  }
  return chain;
}

// A paragraph that is only on the same subject must not pass on the strength of the next one.
void AddInParts(std::span<const size_t> chain, std::span<const Step> steps,
                const MeaningModel& model, std::vector<LinkChain>& chains) {
  float before = 0, after = 0, widest = kOtherCloseness;
  for (const size_t step : chain) after += steps[step].cosine;
  size_t cut = 0;
  for (size_t i = 1; i < chain.size(); ++i) {
    const Step& last = steps[chain[i - 1]];
    before += last.cosine;
    after -= last.cosine;
    // One sentence says too little of how close its side is.
    if (i < 2 || i + 2 > chain.size() || last.paragraph == steps[chain[i]].paragraph) continue;
    const float gap =
        std::abs(before / static_cast<float>(i) - after / static_cast<float>(chain.size() - i));
    if (gap < widest) continue;
    widest = gap;
    cut = i;
  }
  if (cut == 0) {
    chains.push_back(Describe(WithoutWeakEnds(chain, steps, model), steps, model));
    return;
  }
  AddInParts(chain.first(cut), steps, model, chains);
  AddInParts(chain.subspan(cut), steps, model, chains);
}

// Takes the best chain, and then goes on with what lies on either side of it.
void AddChains(std::span<const Step> steps, const MeaningModel& model,
               std::vector<LinkChain>& chains) {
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
    AddInParts(best, steps, model, chains);
    steps = {std::ranges::lower_bound(steps, last.a_end, {}, &Step::a_begin), steps.end()};
  }
}

}  // namespace

bool IsWorthChaining(float odds, const MeaningModel& model) {
  return odds + model.head_start > -kLeastWorth;
}

std::vector<LinkChain> ChainLinks(const SentenceText& a, const SentenceText& b,
                                  std::span<const SentenceLink> links, std::span<const float> odds,
                                  const MeaningModel& model) {
  const std::vector<int> in_a = Renumber(a), in_b = Renumber(b);
  std::vector<Step> steps;
  for (uint32_t i = 0; i < links.size(); ++i) {
    const SentenceLink& link = links[i];
    if (!IsWorthChaining(odds[i], model) || a.AnySetApart(link.a) || b.AnySetApart(link.b))
      continue;
    steps.push_back({i, in_a[link.a.begin], in_a[link.a.end], in_b[link.b.begin], in_b[link.b.end],
                     a.sentences[link.a.begin].paragraph, link.cosine, odds[i] + model.head_start});
  }
  std::vector<LinkChain> chains;
  AddChains(steps, model, chains);
  return chains;
}

}  // namespace nearkin
