#include "query/essays/meaning/neighbours.h"

#include <algorithm>
#include <functional>
#include <map>

#include "query/essays/meaning/cosine_rows.h"

namespace nearkin {
namespace {

constexpr size_t kBackgroundTexts = 5;

// A text is chosen by its best window of so many sentences.
constexpr uint32_t kWindow = 4;
// A shorter sentence says that much less about its source.
constexpr float kFullTokens = 30;
// So many texts are chosen, and one more for each kSentencesPerCandidate.
constexpr size_t kLeastCandidates = 4;
constexpr size_t kSentencesPerCandidate = 8;
// A text with two sentences this near in a window is chosen however many others have them too.
constexpr float kSureCosine = 0.8F;

struct Approach {
  uint32_t sentence;
  float gain;  // Over the texts that are not among the sentence's neighbours.
  bool sure;
};

struct Rated {
  uint32_t text;
  float gain = 0;
  bool sure = false;
};

Rated Rate(uint32_t text, std::span<const Approach> approaches) {
  Rated rated = {text};
  for (size_t first = 0; first < approaches.size(); ++first) {
    float gain = 0;
    int sure = 0;
    for (const Approach& approach : approaches.subspan(first)) {
      if (approach.sentence >= approaches[first].sentence + kWindow) break;
      gain += approach.gain;
      sure += approach.sure;
    }
    rated.gain = std::max(rated.gain, gain);
    rated.sure |= sure >= 2;
  }
  return rated;
}

}  // namespace

std::vector<float> NearestCosines(const TextMeaning& a, const TextMeaning& b) {
  std::vector<float> nearest(a.size(), -1);
  ForEachCosineRow(
      a, b, [&](uint32_t i, std::span<const float> row) { nearest[i] = std::ranges::max(row); });
  return nearest;
}

void Neighbours::Offer(uint32_t sentence, Neighbour neighbour) {
  std::vector<Neighbour>& list = lists_[sentence];
  if (list.size() == kKept) {
    if (neighbour.cosine <= list.back().cosine) return;
    list.pop_back();
  }
  list.insert(std::ranges::upper_bound(list, neighbour.cosine, std::greater(), &Neighbour::cosine),
              neighbour);
}

void Neighbours::Offer(uint32_t text, const TextMeaning& meaning) {
  ForEachCosineRow(text_->meaning, meaning, [&](uint32_t i, std::span<const float> row) {
    Offer(i, {text, std::ranges::max(row)});
  });
}

std::vector<uint32_t> Neighbours::ChooseCandidates() const {
  std::map<uint32_t, std::vector<Approach>> by_text;
  uint32_t place = 0;
  for (uint32_t i = 0; i < lists_.size(); ++i) {
    if (text_->sentences[i].set_apart) continue;
    const std::span<const Neighbour> list = lists_[i];
    const float rest = list.size() == kKept ? list.back().cosine : 0;
    const float weight = std::min(text_->Tokens({i, i + 1}) / kFullTokens, 1.0F);
    for (const auto [text, cosine] : list) {
      // Squared, so that one text far ahead is worth more than a general likeness.
      const float lead = std::max(cosine - rest, 0.0F);
      by_text[text].push_back({place, weight * lead * lead, cosine >= kSureCosine});
    }
    ++place;
  }
  std::vector<Rated> rated;
  for (const auto& [text, approaches] : by_text) rated.push_back(Rate(text, approaches));
  std::ranges::stable_sort(rated, std::greater(), &Rated::gain);

  std::vector<uint32_t> chosen;
  for (size_t rank = 0; rank < rated.size(); ++rank) {
    if (rank < kLeastCandidates + place / kSentencesPerCandidate || rated[rank].sure)
      chosen.push_back(rated[rank].text);
  }
  std::ranges::sort(chosen);
  return chosen;
}

std::vector<float> Neighbours::BackgroundWithout(absl::FunctionRef<bool(uint32_t text)> is_left_out,
                                                 const MeaningModel& model) const {
  std::vector<float> backgrounds;
  for (const std::vector<Neighbour>& list : lists_) {
    float sum = 0;
    size_t missing = kBackgroundTexts;
    for (const auto [text, cosine] : list) {
      if (missing == 0 || is_left_out(text)) continue;
      sum += std::max(cosine, model.least_background);
      --missing;
    }
    sum += static_cast<float>(missing) * model.assumed_background;
    backgrounds.push_back(sum / kBackgroundTexts);
  }
  return backgrounds;
}

}  // namespace nearkin
