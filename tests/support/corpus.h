// Made-up corpora with near-duplicates, and their similarities worked out the slow, plain way.
#pragma once

#include <string>
#include <vector>

#include "core/base/hash.h"
#include "core/similarity.h"

namespace nearkin {

// Texts of 1 to `longest` words. Most are an earlier one edited, cut, or set in a shared template,
// so that there are pairs at every similarity.
std::vector<std::string> RelatedTexts(Random& random, size_t count, size_t longest);

// The five-word shingles of lower-case words with single spaces, as strings, with their counts.
class PlainShingles {
 public:
  explicit PlainShingles(const std::string& text);

  size_t size() const { return counts_.size(); }
  double SimilarityTo(const PlainShingles& other, Measure measure) const;

 private:
  std::vector<std::pair<size_t, double>> counts_;  // By std::hash of the string, ascending.
};

}  // namespace nearkin
