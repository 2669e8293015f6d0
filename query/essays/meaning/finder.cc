#include "query/essays/meaning/finder.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "query/essays/align/pairing.h"

namespace nearkin {
namespace {

constexpr float kUsualTokens = 25;
constexpr float kMostTokens = 60;
// A lead has so many tokens that words have not matched, and they are this share of it.
constexpr float kLeastNewTokens = 16;
constexpr float kLeastNewShare = 0.25F;
// A chain's sentences are this much nearer to their counterparts than to those around them.
constexpr float kLeastContrast = 0.2F;

// The sentences on one side of a chain.
struct Side {
  void Add(const SentenceText& text, Span linked) {
    for (uint32_t i = linked.begin; i < linked.end; ++i) {
      if (sentences.insert(i).second) tokens += text.Tokens({i, i + 1});
    }
  }
  bool HasAnyOf(Span linked) const {
    return sentences.contains(linked.begin) || sentences.contains(linked.end - 1);
  }
  Span extent() const { return {*sentences.begin(), *sentences.rbegin() + 1}; }

  std::set<uint32_t> sentences;
  float tokens = 0;
};

float MeanOver(std::span<const float> backgrounds, const SentenceText& text, Span range) {
  float sum = 0;
  for (uint32_t i = range.begin; i < range.end; ++i)
    sum += text.Tokens({i, i + 1}) * backgrounds[i];
  return sum / text.Tokens(range);
}

float OwnSubject(const SentenceText& text, Span range) {
  return (text.sentences[range.begin].own_subject + text.sentences[range.end - 1].own_subject) / 2;
}

// How many names and numbers these sentences have that `other` has nowhere.
size_t OwnDetails(const SentenceText& text, const Side& side, const SentenceText& other) {
  std::set<uint64_t> own;
  for (const uint32_t i : side.sentences) {
    for (const uint64_t stem : text.sentences[i].details) {
      if (!other.sentences_with.contains(stem)) own.insert(stem);
    }
  }
  return own.size();
}

float Crosswise(const SentenceText& a, const SentenceText& b,
                std::span<const SentenceLink* const> links) {
  constexpr size_t kReach = 3;
  MeanCosine mean;
  for (size_t i = 0; i < links.size(); ++i) {
    for (size_t j = i + 1; j < std::min(i + 1 + kReach, links.size()); ++j) {
      if (Common(links[i]->b, links[j]->b) > 0) continue;
      mean.Add(a.meaning.Cosine(links[i]->a.begin, b.meaning, links[j]->b.begin));
      mean.Add(a.meaning.Cosine(links[j]->a.begin, b.meaning, links[i]->b.begin));
    }
  }
  return mean.mean();
}

// A word or two more say little about a short sentence.
float Unequal(float a_tokens, float b_tokens) {
  constexpr float kSlack = 3;
  return std::abs(std::log((a_tokens + kSlack) / (b_tokens + kSlack)));
}

}  // namespace

struct LeadFinder::Chain {
  std::vector<const SentenceLink*> links;
  Side a;
  Side b;
  bool foreign = false;  // Most of its links are.
  ChainFacts facts;
  float odds = 0;
};

LeadFinder::LeadFinder(uint32_t a_number, const SentenceText& a, uint32_t b_number,
                       const SentenceText& b, const StemWeights& weights, const MeaningModel& model)
    : a_number_(a_number),
      b_number_(b_number),
      a_(a),
      b_(b),
      model_(model),
      links_(LinkSentences(a, b, weights, model)) {
  if (model.on_link) return;
  // A check keeps a finder for each candidate, and most links are hopeless in any company.
  std::erase_if(links_, [&](const SentenceLink& link) {
    return !IsWorthChaining(OddsOf(link, model.least_background), model);
  });
  links_.shrink_to_fit();
}

float LeadFinder::BackgroundOf(const SentenceLink& link, const Company& company) const {
  if (company.a.empty()) return model_.assumed_background;
  const float of_a = MeanOver(company.a, a_, link.a);
  // Texts of its own language are nearer to a foreign sentence for that alone.
  if (company.b.empty() || link.foreign) return of_a;
  return (of_a + MeanOver(company.b, b_, link.b)) / 2;
}

LinkFacts LeadFinder::FactsOf(const SentenceLink& link, float background) const {
  const float a_tokens = a_.Tokens(link.a), b_tokens = b_.Tokens(link.b);
  const float length = std::log(std::min({a_tokens, b_tokens, kMostTokens}) / kUsualTokens);
  return {.cosine = link.cosine,
          .length = length,
          .cosine_by_length = link.cosine * length,
          .rare_words = link.rare_words,
          .unequal = Unequal(a_tokens, b_tokens),
          .own_subject = (OwnSubject(a_, link.a) + OwnSubject(b_, link.b)) / 2,
          .other_subject = link.other_subject,
          .background = background};
}

float LeadFinder::OddsOf(const SentenceLink& link, float background) const {
  return std::min(Weigh(FactsOf(link, background), model_.weights(link.foreign).link),
                  model_.most_odds);
}

std::vector<LeadFinder::Chain> LeadFinder::FindChains(const Company& company) const {
  std::vector<float> odds;
  for (const SentenceLink& link : links_) odds.push_back(OddsOf(link, BackgroundOf(link, company)));
  std::vector<Chain> chains;
  for (const LinkChain& linked : ChainLinks(a_, b_, links_, odds, model_)) {
    Chain chain = Describe(linked, company);
    if (chain.a.sentences.size() < 2 || chain.b.sentences.size() < 2) continue;
    if (chain.facts.cosine - chain.facts.crosswise >= kLeastContrast)
      chains.push_back(std::move(chain));
  }
  return chains;
}

LeadFinder::Chain LeadFinder::Describe(const LinkChain& linked, const Company& company) const {
  Chain chain;
  float returns = 0;
  for (const uint32_t place : linked.links) {
    const SentenceLink& link = links_[place];
    if (chain.b.HasAnyOf(link.b) && Common(link.b, chain.links.back()->b) == 0) ++returns;
    chain.links.push_back(&link);
    chain.a.Add(a_, link.a);
    chain.b.Add(b_, link.b);
  }
  chain.foreign =
      2 * std::ranges::count_if(chain.links, &SentenceLink::foreign) > std::ssize(chain.links);
  const auto links = static_cast<float>(chain.links.size());
  const auto details =
      static_cast<float>(OwnDetails(a_, chain.a, b_) + OwnDetails(b_, chain.b, a_));
  ChainFacts& facts = chain.facts = {.worth = std::log(std::max(linked.worth, 1.0F)),
                                     .links = std::log(links),
                                     .in_step = std::log1p(static_cast<float>(linked.in_step)),
                                     .weakest = model_.most_odds,
                                     .unequal_sides = Unequal(chain.a.tokens, chain.b.tokens),
                                     .returns = returns / links,
                                     .own_details = std::log1p(details / links),
                                     .crosswise = Crosswise(a_, b_, chain.links)};
  for (const SentenceLink* link : chain.links) {
    const float share = a_.Tokens(link->a) / chain.a.tokens;
    const LinkFacts of_link = FactsOf(*link, BackgroundOf(*link, company));
    facts.weakest = std::min(facts.weakest, OddsOf(*link, of_link.background));
    facts.cosine += share * link->cosine;
    facts.unequal += share * of_link.unequal;
    facts.mutual += link->mutual ? share : 0;
    facts.rival += share * link->rival;
    facts.own_subject += share * of_link.own_subject;
    facts.background += share * of_link.background;
  }
  chain.odds = Weigh(facts, model_.weights(chain.foreign).chain);
  return chain;
}

bool LeadFinder::AddsToWords(const Chain& chain) const {
  float tokens = 0;
  for (const uint32_t i : chain.a.sentences)
    tokens += a_.Tokens({i, i + 1}) * (1 - a_.sentences[i].matched);
  return tokens >= std::max(kLeastNewTokens, kLeastNewShare * chain.a.tokens);
}

SentencePair LeadFinder::Pair(const SentenceLink& link) const {
  return {a_.Bytes(link.a), b_.Bytes(link.b), link.cosine};
}

Lead LeadFinder::MakeLead(const Chain& chain) const {
  const Span a = chain.a.extent(), b = chain.b.extent();
  const auto [less, more] = std::minmax({a_.ShareKnownTo(b_, a), b_.ShareKnownTo(a_, b)});
  const bool foreign =
      less <= model_.most_known_when_inset || more <= model_.most_known_when_foreign;
  Lead lead = {{a_.Bytes(a), b_.Bytes(b), a_.Words(a), b_.Words(b),
                foreign ? PassageKind::kTranslated : PassageKind::kRewritten}};
  for (const SentenceLink* link : chain.links) lead.sentences.push_back(Pair(*link));
  return lead;
}

std::vector<Lead> LeadFinder::Find(const Company& company) const {
  if (model_.on_link) {
    for (const SentenceLink& link : links_) {
      model_.on_link(a_number_, b_number_, Pair(link), link.foreign,
                     FactsOf(link, BackgroundOf(link, company)));
    }
  }
  std::vector<Lead> leads;
  for (const Chain& chain : FindChains(company)) {
    if (!AddsToWords(chain)) continue;
    if (model_.on_chain)
      model_.on_chain(a_number_, b_number_, MakeLead(chain), chain.foreign, chain.facts);
    if (chain.odds >= 0) leads.push_back(MakeLead(chain));
  }
  return leads;
}

bool LeadFinder::AreKin() const {
  return std::ranges::any_of(FindChains({}),
                             [&](const Chain& chain) { return chain.odds >= model_.kin_bar; });
}

}  // namespace nearkin
