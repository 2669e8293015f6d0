#include "query/essays/check/groups.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/union_find.h"

namespace nearkin {
namespace {

constexpr uint32_t kLeastWords = 12;
constexpr double kLeastEvidence = 20;
// These link two essays whatever the evidence, which is halved where a third has the wording.
constexpr uint32_t kSureWords = 30;
constexpr double kSureScore = 0.5;

std::vector<LinkedGroup::Link> FindLinks(std::span<const Submission> submissions) {
  std::map<std::pair<uint32_t, uint32_t>, LinkedGroup::Link> pairs;
  for (uint32_t i = 0; i < submissions.size(); ++i) {
    for (const SourceMatch& match : submissions[i].sources) {
      if (match.text >= submissions.size() || match.counted_words < kLeastWords) continue;
      const auto [a, b] = std::minmax(i, match.text);
      LinkedGroup::Link& link = pairs[{a, b}];
      link = {a, b, std::max(link.evidence, match.evidence), std::max(link.score, match.score),
              std::max(link.counted_words, match.counted_words)};
    }
  }
  std::vector<LinkedGroup::Link> links;
  for (const auto& [pair, link] : pairs) {
    if (link.evidence >= kLeastEvidence || link.counted_words >= kSureWords ||
        link.score >= kSureScore) {
      links.push_back(link);
    }
  }
  std::ranges::stable_sort(links, std::greater(), &LinkedGroup::Link::evidence);
  return links;
}

}  // namespace

std::vector<LinkedGroup> FindGroups(std::span<const Submission> submissions) {
  const std::vector<LinkedGroup::Link> links = FindLinks(submissions);
  UnionFind sets(submissions.size());
  for (const LinkedGroup::Link& link : links) sets.Join(link.a, link.b);

  std::map<uint64_t, LinkedGroup> by_root;
  for (const LinkedGroup::Link& link : links) by_root[sets.Root(link.a)].links.push_back(link);
  for (uint32_t i = 0; i < submissions.size(); ++i) {
    if (const auto group = by_root.find(sets.Root(i)); group != by_root.end()) {
      group->second.members.push_back(i);
    }
  }
  std::vector<LinkedGroup> groups;
  for (auto& [first, group] : by_root) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), [](const LinkedGroup& group) {
    return std::accumulate(group.links.begin(), group.links.end(), 0.0,
                           [](double sum, const auto& link) { return sum + link.evidence; });
  });
  return groups;
}

std::vector<uint32_t> GroupNumbers(const CheckResult& result) {
  std::vector<uint32_t> numbers(result.submissions.size());
  for (uint32_t group = 0; group < result.groups.size(); ++group) {
    for (const uint32_t member : result.groups[group].members) numbers[member] = group + 1;
  }
  return numbers;
}

}  // namespace nearkin
