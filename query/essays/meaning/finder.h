// Finds the leads between two texts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/essays/align/lead.h"
#include "query/essays/meaning/links.h"
#include "query/essays/meaning/model.h"
#include "query/essays/meaning/neighbours.h"

namespace nearkin {

// What other texts say. With no backgrounds, they are assumed to be essays on the same prompt.
struct Company {
  std::span<const Background> a;  // For each sentence.
  std::span<const Background> b;  // The same, or empty if only `a` is known.
  size_t texts = 0;
};

// The arguments of the constructor outlive it.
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

  Background BackgroundOf(const SentenceLink& link, const Company& company) const;
  LinkFacts FactsOf(const SentenceLink& link, const Company& company) const;
  std::vector<Chain> FindChains(const Company& company) const;
  ChainFacts FactsOf(const Chain& chain, const Company& company) const;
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
