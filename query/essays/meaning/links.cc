#include "query/essays/meaning/links.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <tuple>

#include "query/essays/meaning/cosine_rows.h"

namespace nearkin {
namespace {

// Two sentences together must be this much nearer than the better of them alone.
constexpr float kLeastGainOfMerging = 0.01F;
constexpr float kAsNear = 0.005F;  // Cosines that differ by less are equal.
// The language is told from so many sentences on each side of a link.
constexpr uint32_t kLanguageContext = 2;

// The sentences of the other text that are nearest to one. There are enough to leave a rival
// beyond a link of two sentences and their neighbours.
class Nearest {
 public:
  struct Entry {
    float cosine = -1;
    uint32_t sentence = 0;
  };

  void Offer(float cosine, uint32_t sentence) {
    if (best_[0].cosine > -1) rest_.Add(std::min(cosine, best_[0].cosine));
    if (cosine <= best_.back().cosine) return;
    best_.back() = {cosine, sentence};
    for (size_t i = best_.size() - 1; i > 0 && best_[i - 1].cosine < cosine; --i)
      std::swap(best_[i], best_[i - 1]);
  }

  Entry operator[](size_t rank) const { return best_[rank]; }
  // The mean cosine of all but the nearest.
  float rest() const { return rest_.mean(); }

  float RivalTo(Span linked) const {
    for (const auto [cosine, sentence] : best_) {
      if (sentence + 1 < linked.begin || sentence > linked.end) return std::max(cosine, 0.0F);
    }
    return 0;
  }

 private:
  std::array<Entry, 5> best_;
  MeanCosine rest_;
};

float RivalOf(std::span<const Nearest> nearest, Span own, Span linked) {
  return std::max(nearest[own.begin].RivalTo(linked), nearest[own.end - 1].RivalTo(linked));
}

float BestOf(std::span<const Nearest> nearest, Span own) {
  return std::max(nearest[own.begin][0].cosine, nearest[own.end - 1][0].cosine);
}

float SubjectOf(std::span<const Nearest> nearest, Span own) {
  return (nearest[own.begin].rest() + nearest[own.end - 1].rest()) / 2;
}

// The cosine of some sentence with `first` and the next together, given that with each. Nothing if
// they are no better together.
std::optional<float> MergedCosine(const SentenceText& text, uint32_t first, float with_first,
                                  float with_next) {
  if (text.AnySetApart({first, first + 2})) return {};
  const float one = text.Tokens({first, first + 1}), next = text.Tokens({first + 1, first + 2});
  const float length =
      std::sqrt(one * one + next * next + 2 * one * next * text.sentences[first].next_cosine);
  const float cosine = (one * with_first + next * with_next) / length;
  if (cosine >= std::max(with_first, with_next) + kLeastGainOfMerging)
    return std::min(cosine, 1.0F);
  return {};
}

class Linker {
 public:
  Linker(const SentenceText& a, const SentenceText& b, const MeaningModel& model)
      : a_(a), b_(b), model_(model), of_a_(a.size()), of_b_(b.size()) {}

  void TakeRow(uint32_t i, std::span<const float> row) {
    if (a_.sentences[i].set_apart) return;
    for (uint32_t j = 0; j < row.size(); ++j) {
      if (b_.sentences[j].set_apart) continue;
      of_a_[i].Offer(row[j], j);
      of_b_[j].Offer(row[j], i);
    }
    for (const auto [cosine, j] : {of_a_[i][0], of_a_[i][1]}) {
      if (cosine >= model_.least_cosine) links_.push_back({{i, i + 1}, {j, j + 1}, cosine});
    }
    const auto [cosine, j] = of_a_[i][0];
    if (cosine >= model_.least_cosine) {
      if (j > 0) MergeInB(i, j - 1, row);
      if (j + 1 < row.size()) MergeInB(i, j, row);
    }
    if (i > 0 && !a_.sentences[i - 1].set_apart) {
      const auto before = of_a_[i - 1][0];
      if (cosine >= model_.least_cosine) MergeInA(i - 1, j, row);
      if (before.cosine >= model_.least_cosine && before.sentence != j)
        MergeInA(i - 1, before.sentence, row);
    }
    last_row_.assign(row.begin(), row.end());
  }

  std::vector<SentenceLink> Finish(const StemWeights& weights) {
    for (SentenceLink& link : links_) {
      link.rival = (RivalOf(of_a_, link.a, link.b) + RivalOf(of_b_, link.b, link.a)) / 2;
      link.other_subject = (SubjectOf(of_a_, link.a) + SubjectOf(of_b_, link.b)) / 2;
      link.mutual = link.cosine + kAsNear >= std::max(BestOf(of_a_, link.a), BestOf(of_b_, link.b));
      link.rare_words = weights.Shared(a_, link.a, b_, link.b);
    }
    std::vector<std::optional<bool>> inset(a_.size()), foreign(b_.size());
    for (SentenceLink& link : links_) {
      const uint32_t i = link.a.begin, j = link.b.begin;
      if (!inset[i]) inset[i] = IsInset(i);
      if (!foreign[j]) foreign[j] = IsForeign(j);
      link.foreign = *inset[i] || *foreign[j];
    }
    std::ranges::sort(links_, {},
                      [](const SentenceLink& link) { return std::tie(link.a, link.b); });
    return std::move(links_);
  }

 private:
  static Span Around(const SentenceText& text, uint32_t i) {
    return {i - std::min(i, kLanguageContext), std::min(i + 1 + kLanguageContext, text.size())};
  }

  bool IsForeign(uint32_t j) const {
    return b_.ShareKnownTo(a_, Around(b_, j)) <= model_.most_known_when_foreign;
  }

  // It may be the first or the last of its language.
  bool IsInset(uint32_t i) const {
    const Span around = Around(a_, i);
    return std::ranges::any_of(
        std::array<Span, 2>{{{around.begin, i + 1}, {i, around.end}}}, [&](Span side) {
          return side.size() > 1 && a_.ShareKnownTo(b_, side) <= model_.most_known_when_inset;
        });
  }

  void MergeInB(uint32_t i, uint32_t first, std::span<const float> row) {
    if (const auto cosine = MergedCosine(b_, first, row[first], row[first + 1]))
      links_.push_back({{i, i + 1}, {first, first + 2}, *cosine});
  }

  void MergeInA(uint32_t first, uint32_t j, std::span<const float> row) {
    if (const auto cosine = MergedCosine(a_, first, last_row_[j], row[j]))
      links_.push_back({{first, first + 2}, {j, j + 1}, *cosine});
  }

  const SentenceText& a_;
  const SentenceText& b_;
  const MeaningModel& model_;
  std::vector<Nearest> of_a_;
  std::vector<Nearest> of_b_;
  std::vector<float> last_row_;
  std::vector<SentenceLink> links_;
};

}  // namespace

std::vector<SentenceLink> LinkSentences(const SentenceText& a, const SentenceText& b,
                                        const StemWeights& weights, const MeaningModel& model) {
  Linker linker(a, b, model);
  ForEachCosineRow(a.meaning, b.meaning,
                   [&](uint32_t i, std::span<const float> row) { linker.TakeRow(i, row); });
  return linker.Finish(weights);
}

}  // namespace nearkin
