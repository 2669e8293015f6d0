#include "query/essays/meaning/finder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "query/essays/meaning/link_chains.h"

namespace nearkin {
namespace {

constexpr float kUsualTokens = 25;
constexpr float kMostTokens = 60;
// The weights were fitted on classes of these sizes, and say nothing of others.
constexpr size_t kFewestTexts = 6;
constexpr size_t kMostTexts = 300;
// A lead has so many tokens that words have not matched, and they are this share of it.
constexpr float kLeastNewTokens = 16;
constexpr float kLeastNewShare = 0.25F;
// Whatever the weights say, a lead is nearer to its source than to several other texts.
constexpr float kLeastMargin = 0.1F;
// In log odds, for the link at either end of a chain.
constexpr float kWeakerThanMean = 4;

// The sentences on one side of a chain.
struct Side {
  Side(const SentenceText& of, std::vector<uint32_t> linked)
      : text(&of), sentences(std::move(linked)) {
    std::ranges::sort(sentences);
    sentences.erase(std::unique(sentences.begin(), sentences.end()), sentences.end());
    for (const uint32_t i : sentences) tokens += of.Tokens({i, i + 1});
  }

  Span extent() const { return {sentences.front(), sentences.back() + 1}; }

  float ShareLinked() const {
    float all = 0;
    for (uint32_t i = extent().begin; i < extent().end; ++i) {
      if (!text->sentences[i].set_apart) all += text->Tokens({i, i + 1});
    }
    return tokens / all;
  }

  std::vector<float> MeanVector() const {
    std::vector<float> mean(text->meaning.dimensions());
    for (const uint32_t i : sentences) {
      const std::vector<float> vector = text->meaning.Vector(i);
      for (size_t d = 0; d < mean.size(); ++d)
        mean[d] += vector[d] / static_cast<float>(sentences.size());
    }
    return mean;
  }

  const SentenceText* text;
  std::vector<uint32_t> sentences;  // Ascending.
  float tokens = 0;
};

Background MeanOver(std::span<const Background> backgrounds, const SentenceText& text, Span range) {
  Background mean;
  for (uint32_t i = range.begin; i < range.end; ++i) {
    const float share = text.Tokens({i, i + 1}) / text.Tokens(range);
    mean.nearest += share * backgrounds[i].nearest;
    mean.usual += share * backgrounds[i].usual;
  }
  return mean;
}

// A close translation must not take in a neighbouring sentence that is merely on its subject.
std::span<const uint32_t> WithoutWeakEnds(std::span<const uint32_t> chain,
                                          std::span<const float> odds) {
  float mean = 0;
  for (const uint32_t link : chain) mean += odds[link] / static_cast<float>(chain.size());
  const float least = std::min(mean - kWeakerThanMean, 0.0F);
  while (odds[chain.front()] < least) chain = chain.subspan(1);
  while (odds[chain.back()] < least) chain = chain.first(chain.size() - 1);
  return chain;
}

}  // namespace

struct LeadFinder::Chain {
  std::vector<const SentenceLink*> links;
  std::vector<float> odds;  // Of each.
  Side a;
  Side b;
};

LeadFinder::LeadFinder(uint32_t a_number, const SentenceText& a, uint32_t b_number,
                       const SentenceText& b, const StemWeights& weights, const MeaningModel& model)
    : a_number_(a_number),
      b_number_(b_number),
      a_(a),
      b_(b),
      model_(model),
      links_(LinkSentences(a, b, weights, model.least_cosine)) {}

Background LeadFinder::BackgroundOf(const SentenceLink& link, const Company& company) const {
  if (company.a.empty()) return {model_.assumed_nearest, model_.assumed_other};
  const Background of_a = MeanOver(company.a, a_, link.a);
  // Texts of its own language are nearer to a foreign sentence for that alone.
  if (company.b.empty() || link.foreign) return of_a;
  const Background of_b = MeanOver(company.b, b_, link.b);
  return {(of_a.nearest + of_b.nearest) / 2, (of_a.usual + of_b.usual) / 2};
}

LinkFacts LeadFinder::FactsOf(const SentenceLink& link, const Company& company) const {
  const float length =
      std::log(std::min({a_.Tokens(link.a), b_.Tokens(link.b), kMostTokens}) / kUsualTokens);
  const Background background = BackgroundOf(link, company);
  return {
      .cosine = link.cosine,
      .shared_words = link.shared_words,
      .length = length,
      .cosine_by_length = link.cosine * length,
      .nearest_other = background.nearest,
      .usual_other = background.usual,
      .texts = std::log(static_cast<float>(std::clamp(company.texts, kFewestTexts, kMostTexts)))};
}

std::vector<LeadFinder::Chain> LeadFinder::FindChains(const Company& company) const {
  std::vector<float> odds;
  for (const SentenceLink& link : links_) {
    const float weighed =
        Weigh(FactsOf(link, company), link.foreign ? model_.foreign_link : model_.link);
    odds.push_back(std::min(weighed, model_.most_odds));
  }
  std::vector<Chain> chains;
  for (const std::vector<uint32_t>& whole : ChainLinks(a_, b_, links_, odds, model_)) {
    const std::span<const uint32_t> places = WithoutWeakEnds(whole, odds);
    std::vector<const SentenceLink*> links;
    std::vector<float> link_odds;
    std::vector<uint32_t> in_a, in_b;
    for (const uint32_t place : places) {
      const SentenceLink& link = *links.emplace_back(&links_[place]);
      link_odds.push_back(odds[place]);
      in_a.insert(in_a.end(), {link.a.begin, link.a.end - 1});
      in_b.insert(in_b.end(), {link.b.begin, link.b.end - 1});
    }
    Chain chain = {std::move(links), std::move(link_odds), {a_, in_a}, {b_, in_b}};
    if (chain.a.sentences.size() >= 2 && chain.b.sentences.size() >= 2)
      chains.push_back(std::move(chain));
  }
  return chains;
}

ChainFacts LeadFinder::FactsOf(const Chain& chain, const Company& company) const {
  const std::vector<float> a_mean = chain.a.MeanVector(), b_mean = chain.b.MeanVector();
  ChainFacts facts = {
      .any_pair = std::inner_product(a_mean.begin(), a_mean.end(), b_mean.begin(), 0.0F),
      .links = std::log(static_cast<float>(chain.links.size())),
      .a_paired = chain.a.ShareLinked(),
      .b_paired = chain.b.ShareLinked(),
      .unequal = std::abs(std::log(chain.a.tokens / chain.b.tokens))};
  for (size_t i = 0; i < chain.links.size(); ++i) {
    const SentenceLink& link = *chain.links[i];
    const float share = a_.Tokens(link.a) / chain.a.tokens;
    const float usual = BackgroundOf(link, company).usual;
    facts.link += share * chain.odds[i];
    facts.usual_other += share * usual;
    facts.rival += share * link.rival;
    facts.usual_or_rival += share * std::max(usual, link.rival);
    facts.cosine += share * link.cosine;
  }
  return facts;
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
  const bool foreign = IsForeign(a_, b_, b) && IsForeign(b_, a_, a);
  Lead lead = {{a_.Bytes(a), b_.Bytes(b), a_.Words(a), b_.Words(b),
                foreign ? PassageKind::kTranslated : PassageKind::kRewritten}};
  for (const SentenceLink* link : chain.links) lead.sentences.push_back(Pair(*link));
  return lead;
}

std::vector<Lead> LeadFinder::Find(const Company& company) const {
  if (model_.on_link) {
    for (const SentenceLink& link : links_)
      model_.on_link(a_number_, b_number_, Pair(link), FactsOf(link, company));
  }
  std::vector<Lead> leads;
  for (const Chain& chain : FindChains(company)) {
    if (!AddsToWords(chain)) continue;
    const ChainFacts facts = FactsOf(chain, company);
    if (facts.cosine < facts.usual_other + kLeastMargin) continue;
    if (model_.on_chain) model_.on_chain(a_number_, b_number_, MakeLead(chain), facts);
    if (Weigh(facts, model_.chain) >= model_.bar) leads.push_back(MakeLead(chain));
  }
  return leads;
}

bool LeadFinder::AreKin() const {
  return std::ranges::any_of(FindChains({}), [&](const Chain& chain) {
    return Weigh(FactsOf(chain, {}), model_.chain) >= model_.kin_bar;
  });
}

}  // namespace nearkin
