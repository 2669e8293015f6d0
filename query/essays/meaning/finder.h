// Finds the leads between two texts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/align/lead.h"
#include "query/essays/meaning/link_chains.h"
#include "query/essays/meaning/links.h"
#include "query/essays/meaning/model.h"

namespace nearkin {

// What third texts say, as in LinkFacts::background. Without it, they are assumed to be essays on
// the same prompt.
struct Company {
  std::span<const float> a;  // For each sentence.
  std::span<const float> b;  // The same, or empty if only `a` is known.
};

// The arguments of the constructor outlive it. More of their sentences may be set apart meanwhile.
class LeadFinder {
 public:
  // The numbers are only for the model's listeners.
  LeadFinder(uint32_t a_number, const SentenceText& a, uint32_t b_number, const SentenceText& b,
             const StemWeights& weights, const MeaningModel& model);

  // In the order of `a`, and disjoint there. Those that add little to what matching by words has
  // found are left out.
  std::vector<Lead> Find(const Company& company) const;
  // As in MeaningModel::kin_bar.
  bool AreKin() const;

 private:
  struct Chain;

  float BackgroundOf(const SentenceLink& link, const Company& company) const;
  LinkFacts FactsOf(const SentenceLink& link, float background) const;
  float OddsOf(const SentenceLink& link, float background) const;
  std::vector<Chain> FindChains(const Company& company) const;
  Chain Describe(const LinkChain& linked, const Company& company) const;
  bool AddsToWords(const Chain& chain) const;
  SentencePair Pair(const SentenceLink& link) const;
  Lead MakeLead(const Chain& chain) const;

  uint32_t a_number_;
  uint32_t b_number_;
  const SentenceText& a_;
  const SentenceText& b_;
  const MeaningModel& model_;
  std::vector<SentenceLink> links_;
};

}  // namespace nearkin
