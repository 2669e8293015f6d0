#include "core/sketch/crowds.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace nearkin {
namespace {

constexpr size_t kBands = Signature::kHashes / 8;
// Near-copies (Jaccard 0.6) are gathered first, lest they be lost among pages that share only a
// template with them (0.3).
constexpr int kLeastAgreements[] = {90, 60};
// A leader with so many followers keeps its places in the table.
constexpr uint32_t kEstablished = 4;

// Both bits of eight hashes, after the number of the band.
size_t PlaceOf(const Signature& signature, size_t band) {
  const auto byte = [&](const auto& words) { return words[band / 8] >> band % 8 * 8 & 0xFF; };
  return band << 16 | byte(signature.high) << 8 | byte(signature.low);
}

// Each document follows the most followed of the close leaders that share a band with it, or leads.
// Moves those in crowds from `rest`, which is not empty, to `crowds`.
void Gather(std::span<const Signature> signatures, int least_agreements,
            std::vector<uint16_t>& rest, std::vector<std::vector<uint16_t>>& crowds) {
  std::vector<uint16_t> table(kBands << 16, rest[0]);
  std::vector<uint16_t> leaders(signatures.size());
  std::vector<uint32_t> sizes(signatures.size());
  uint16_t largest = rest[0];
  for (const uint16_t document : rest) {
    const Signature& signature = signatures[document];
    uint16_t leader = document;
    const auto consider = [&](uint16_t other) {
      if (signature.Agreements(signatures[other]) >= least_agreements &&
          sizes[other] > sizes[leader]) {
        leader = other;
      }
    };
    consider(largest);
    for (size_t band = 0; band < kBands; ++band) consider(table[PlaceOf(signature, band)]);
    leaders[document] = leader;
    if (++sizes[leader] > sizes[largest]) largest = leader;
    // A follower's bands lead to its leader too, so a growing crowd is ever easier to meet.
    for (size_t band = 0; band < kBands; ++band) {
      uint16_t& place = table[PlaceOf(signature, band)];
      if (sizes[place] < kEstablished || place == rest[0]) place = leader;
    }
  }
  std::vector<size_t> crowd_of(signatures.size());  // For leaders.
  size_t kept = 0;
  for (const uint16_t document : rest) {
    const uint16_t leader = leaders[document];
    if (sizes[leader] < kLeastCrowd) {
      rest[kept++] = document;
      continue;
    }
    if (leader == document) {
      crowd_of[leader] = crowds.size();
      crowds.emplace_back();
    }
    crowds[crowd_of[leader]].push_back(document);
  }
  rest.resize(kept);
}

// A document that shared no band with its crowd, or came before it, joins the nearest of the
// largest.
void Adopt(std::span<const Signature> signatures, std::span<const uint16_t> rest,
           std::vector<std::vector<uint16_t>>& crowds) {
  constexpr size_t kLargest = 128;
  std::ranges::stable_sort(crowds, std::greater(), &std::vector<uint16_t>::size);
  std::vector<Signature> leaders;
  for (size_t i = 0; i < std::min(kLargest, crowds.size()); ++i)
    leaders.push_back(signatures[crowds[i].front()]);
  if (leaders.empty()) return;
  for (const uint16_t document : rest) {
    const auto agreements = [&](const Signature& leader) {
      return leader.Agreements(signatures[document]);
    };
    const auto nearest = std::ranges::max_element(leaders, {}, agreements);
    if (agreements(*nearest) >= Signature::kRareAgreements)
      crowds[nearest - leaders.begin()].push_back(document);
  }
  for (size_t i = 0; i < leaders.size(); ++i) std::ranges::sort(crowds[i]);
}

}  // namespace

std::vector<std::vector<uint16_t>> FindCrowds(std::span<const Signature> signatures) {
  std::vector<uint16_t> rest(signatures.size());
  std::iota(rest.begin(), rest.end(), 0);
  std::vector<std::vector<uint16_t>> crowds;
  for (const int least_agreements : kLeastAgreements) {
    if (rest.size() >= kLeastCrowd) Gather(signatures, least_agreements, rest, crowds);
  }
  Adopt(signatures, rest, crowds);
  return crowds;
}

}  // namespace nearkin
