#include "tests/support/corpus.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "tests/support/testing.h"

namespace nearkin {

std::vector<std::string> RelatedTexts(Random& random, size_t count, size_t longest) {
  std::vector<std::vector<std::string>> texts;
  const std::vector<std::string> frame = RandomWords(random, longest * 2 / 3);
  while (texts.size() < count) {
    const uint64_t kind = texts.empty() ? 0 : random.Below(6);
    std::vector<std::string> words =
        kind < 2 ? RandomWords(random, 1 + random.Below(kind == 0 ? longest : longest / 3))
                 : texts[random.Below(texts.size())];
    if (kind == 1) words.insert(words.end(), frame.begin(), frame.end());
    if (kind == 2) words.resize(words.size() - random.Below(words.size()) / 2);
    if (kind == 3 && words.size() < longest) {
      const std::vector<std::string> again(words.begin(),
                                           words.begin() + random.Below(words.size()));
      words.insert(words.end(), again.begin(), again.end());
    }
    for (uint64_t edits = kind < 4 ? 0 : random.Below(2 + words.size() / 20); edits > 0; --edits) {
      words[random.Below(words.size())] = Prose(random, 1);
    }
    texts.push_back(std::move(words));
  }
  std::vector<std::string> joined;
  std::ranges::transform(texts, std::back_inserter(joined), Join);
  return joined;
}

PlainShingles::PlainShingles(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream in(text);
  for (std::string word; in >> word;) words.push_back(word);
  const size_t width = std::min<size_t>(5, words.size());
  std::map<size_t, double> counts;
  for (auto at = words.begin(); at + width <= words.end() && width > 0; ++at) {
    ++counts[std::hash<std::string>()(Join({at, at + width}))];
  }
  counts_.assign(counts.begin(), counts.end());
}

double PlainShingles::SimilarityTo(const PlainShingles& other, Measure measure) const {
  const auto weight = [&](double count) { return measure.weights == Weights::kCount ? count : 1; };
  double shared = 0;
  double a = 0;
  double b = 0;
  auto theirs = other.counts_.begin();
  for (const auto& [shingle, count] : counts_) {
    a += weight(count) * weight(count);
    while (theirs != other.counts_.end() && theirs->first < shingle) ++theirs;
    if (theirs != other.counts_.end() && theirs->first == shingle)
      shared += weight(count) * weight(theirs->second);
  }
  for (const auto& [shingle, count] : other.counts_) b += weight(count) * weight(count);
  if (measure.metric == Metric::kCosine) return shared / std::sqrt(a * b);
  return shared / (measure.metric == Metric::kJaccard ? a + b - shared : a);
}

}  // namespace nearkin
