// The SimHash of a dense vector, and how far apart those of two similar vectors can be.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace nearkin {

// The side of each of kBits independent random hyperplanes on which a vector lies. Two vectors at
// an angle θ differ in each bit with probability θ/π, whatever the other vectors are like.
struct VectorSketch {
  static constexpr size_t kWords = 16;
  static constexpr size_t kBits = 64 * kWords;

  // The bits that differ in the words [begin, end).
  uint32_t Distance(const VectorSketch& other, size_t begin = 0, size_t end = kWords) const {
    uint32_t distance = 0;
    for (size_t i = begin; i < end; ++i) distance += std::popcount(words[i] ^ other.words[i]);
    return distance;
  }
  bool operator==(const VectorSketch&) const = default;

  std::array<uint64_t, kWords> words;
};

// No less than the chance that one bit differs between vectors with that cosine, or a higher one.
double DifferenceProbability(double cosine);

// Turns away pairs whose sketches differ in too many bits. At a cosine of 0.9 about 37 of the first
// 256 bits differ, and a pair passes with up to 62; unrelated vectors differ in about 128.
struct SketchFilter {
  // The count is checked after so many words, so that most pairs cost a quarter of the sketch.
  static constexpr std::array<size_t, 3> kCheckpoints = {4, 8, VectorSketch::kWords};

  // Passes a pair at `cosine` or above, except with probability `miss`.
  static SketchFilter For(double cosine, double miss);
  // Passes everything.
  static SketchFilter Open();

  bool Passes(const VectorSketch& a, const VectorSketch& b) const;

  std::array<uint32_t, kCheckpoints.size()> most;  // Differing bits up to each checkpoint.
};

}  // namespace nearkin
