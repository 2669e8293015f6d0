#include "query/essays/align/seeds.h"

#include <algorithm>
#include <bit>

#include "core/base/sort.h"
#include "core/text/fingerprints.h"

namespace nearkin {
namespace {

// A phrase that `b` has more often than this says little about where a passage is from.
constexpr uint32_t kMostRepeats = 6;
// Places tried for the longest run. Any one of them keeps the guarantee.
constexpr uint32_t kRunTrials = 16;
// A content word is paired with this many after it.
constexpr uint32_t kPairReach = 2;

void FindContent(const Wording& text, std::vector<uint32_t>& places) {
  places.resize(text.size() + 1);
  size_t count = 0;
  for (uint32_t i = 0; i < text.size(); ++i) {
    places[count] = i;
    count += text.term(i).word_class == WordClass::kContent;
  }
  places.resize(count);
}

// Pairs are numbered in the order of their first words. The second may lie past the end.
uint32_t FirstOf(uint32_t pair) { return pair / kPairReach; }
uint32_t SecondOf(uint32_t pair) { return pair / kPairReach + pair % kPairReach + 1; }

}  // namespace

std::span<const Link> Seeds::LinksIn(Span range) const {
  return {std::ranges::lower_bound(links, range.begin, {}, &Link::a),
          std::ranges::lower_bound(links, range.end, {}, &Link::a)};
}

std::span<const Run> Seeds::RunsIn(Span range) const {
  return {std::ranges::upper_bound(runs, range.begin, {}, [](Run run) { return run.a.end; }),
          std::ranges::lower_bound(runs, range.end, {}, [](Run run) { return run.a.begin; })};
}

void SeedIndex::Table::Reset(size_t places) {
  slots_.clear();
  slots_.reserve(places);
  next_.resize(places);
  present_.assign(std::bit_ceil(places / 2 + 2), 0);
  shift_ = std::countl_zero(present_.size()) + 1;
}

void SeedIndex::Table::Add(uint64_t key, uint32_t place) {
  present_[key >> shift_] |= uint64_t{1} << key % 64;
  Slot& slot = slots_[key];
  next_[place] = slot.first;
  slot = {slot.count + 1, place};
}

void SeedIndex::BuildShingles(size_t width, Table& table) {
  Shingle(b_->words, width, shingles_);
  table.Reset(shingles_.size());
  for (auto i = static_cast<uint32_t>(shingles_.size()); i-- > 0;) table.Add(shingles_[i], i);
}

void SeedIndex::Build(const Wording& b) {
  b_ = &b;
  terms_.Reset(b.vocabulary.size());
  for (auto i = static_cast<uint32_t>(b.vocabulary.size()); i-- > 0;) {
    terms_.Add(b.vocabulary[i].hash, i);
  }
  BuildShingles(kSureRun, runs_);
  BuildShingles(3, triples_);
  FindContent(b, b_content_);
  const auto pairs = static_cast<uint32_t>(b_content_.size() * kPairReach);
  pairs_.Reset(pairs);
  for (uint32_t pair = pairs; pair-- > 0;) {
    if (SecondOf(pair) >= b_content_.size()) continue;
    pairs_.Add(b.term(b_content_[FirstOf(pair)]).hash + b.term(b_content_[SecondOf(pair)]).hash,
               pair);
  }
}

void SeedIndex::Search(const Wording& a, Seeds& seeds) {
  seeds.terms_in_b.clear();
  for (const Wording::Term& term : a.vocabulary) {
    const Table::Slot slot = terms_.Find(term.hash);
    seeds.terms_in_b.push_back(slot.count > 0 ? slot.first : Seeds::kNoTerm);
  }

  FindRuns(a, seeds.runs);
  links_.clear();
  in_run_.assign(a.size(), 0);
  for (const Run& run : seeds.runs) {
    for (uint32_t i = 0; i < run.a.size(); ++i) AddLink(run.a.begin + i, run.b.begin + i);
    std::fill_n(&in_run_[run.a.begin], run.a.size(), 1);
  }
  LinkTriples(a);
  LinkPairs(a);
  seeds.links.resize(SortDistinct(links_));
  for (size_t i = 0; i < seeds.links.size(); ++i) seeds.links[i] = std::bit_cast<Link>(links_[i]);
}

void SeedIndex::AddLink(uint32_t a, uint32_t b) {
  links_.push_back(std::bit_cast<uint64_t>(Link{.b = b, .a = a}));
}

void SeedIndex::FindRuns(const Wording& a, std::vector<Run>& runs) {
  runs.clear();
  Shingle(a.words, kSureRun, shingles_);
  for (uint32_t i = 0; i < shingles_.size();) {
    const Table::Slot slot = runs_.Find(shingles_[i]);
    uint32_t longest = 0;
    uint32_t from = 0;
    for (uint32_t n = 0, j = slot.first; n < std::min(slot.count, kRunTrials); ++n) {
      const auto rest = std::span(a.words).subspan(i);
      const auto size = static_cast<uint32_t>(
          std::ranges::mismatch(rest, std::span(b_->words).subspan(j)).in1 - rest.begin());
      // Of equals, the first after the last run, so that a copy follows its source in order.
      const bool behind = !runs.empty() && from < runs.back().b.begin;
      if (size > longest || (size == longest && behind)) {
        longest = size;
        from = j;
      }
      j = runs_.next(j);
    }
    if (longest < kSureRun) {
      ++i;
      continue;
    }
    runs.push_back({{i, i + longest}, {from, from + longest}});
    i += longest - static_cast<uint32_t>(kSureRun) + 1;
  }
}

void SeedIndex::LinkTriples(const Wording& a) {
  Shingle(a.words, 3, shingles_);
  for (uint32_t i = 0; i < shingles_.size(); ++i) {
    if (in_run_[i] && in_run_[i + 2]) continue;
    const Table::Slot slot = triples_.Find(shingles_[i]);
    if (slot.count > kMostRepeats) continue;
    for (uint32_t n = 0, j = slot.first; n < slot.count; ++n, j = triples_.next(j)) {
      for (uint32_t k = 0; k < 3; ++k) AddLink(i + k, j + k);
    }
  }
}

void SeedIndex::LinkPairs(const Wording& a) {
  FindContent(a, a_content_);
  for (uint32_t pair = 0; pair < a_content_.size() * kPairReach; ++pair) {
    if (SecondOf(pair) >= a_content_.size()) continue;
    const uint32_t first = a_content_[FirstOf(pair)];
    const uint32_t second = a_content_[SecondOf(pair)];
    if (in_run_[first] && in_run_[second]) continue;
    const Table::Slot slot = pairs_.Find(a.term(first).hash + a.term(second).hash);
    if (slot.count > kMostRepeats) continue;
    for (uint32_t n = 0, other = slot.first; n < slot.count; ++n, other = pairs_.next(other)) {
      uint32_t one = b_content_[FirstOf(other)];
      uint32_t two = b_content_[SecondOf(other)];
      if (b_->term(one).hash != a.term(first).hash) std::swap(one, two);
      AddLink(first, one);
      AddLink(second, two);
    }
  }
}

}  // namespace nearkin
