// b-bit MinHash (Li and König, 2010): a few bytes a document that reject most false candidates
// before their text is fetched.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace nearkin {

// Two bits of each of 128 MinHashes. One bit agrees with probability (1 + J)/2, and both with
// (1 + 3J)/4; at equal size, two separate similarities below a half better than one does.
struct Signature {
  static constexpr int kHashes = 128;
  // Unrelated signatures agree in 32 places, and in so many twice in a million times.
  static constexpr int kRareAgreements = 56;

  // From the first kHashes values of a sketch.
  static Signature Of(std::span<const uint32_t> minima);

  // The hashes on which both bits agree.
  int Agreements(const Signature& other) const {
    return kHashes - std::popcount((high[0] ^ other.high[0]) | (low[0] ^ other.low[0])) -
           std::popcount((high[1] ^ other.high[1]) | (low[1] ^ other.low[1]));
  }
  bool operator==(const Signature&) const = default;

  std::array<uint64_t, 2> high;
  std::array<uint64_t, 2> low;
};

// The counting rule: passes a pair whose Jaccard similarity is at least the one asked for, except
// with probability `miss`.
class SignatureFilter {
 public:
  explicit SignatureFilter(double miss);

  bool Passes(int agreements, double jaccard) const {
    return agreements >= least_agreements_[static_cast<size_t>(jaccard * kSteps)];
  }

 private:
  static constexpr int kSteps = 64;

  std::array<int, kSteps + 1> least_agreements_;
};

}  // namespace nearkin
