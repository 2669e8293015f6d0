// The keys of the passage table, which finds a part of one text inside another.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/hash.h"
#include "core/text/analyzer.h"

namespace nearkin {

// Winnowing (Schleimer, Wilkerson and Aiken, 2003) keeps the least hash of each window, so two
// texts that share a run of kSureRun words share an exact fingerprint.
inline constexpr size_t kExactWords = 5;
inline constexpr size_t kExactWindow = 8;
inline constexpr size_t kSureRun = kExactWords + kExactWindow - 1;

// The table also holds every shingle whose hash lies in this lowest share of the range. Winnowing
// keeps most of those anyway, and they are an independent sample, which gives a query its recall.
inline constexpr double kSampleRate = 1.0 / 8;

inline bool IsSampled(uint64_t shingle, double rate) {
  return shingle < static_cast<uint64_t>(rate * 0x1p64);
}
// Fingerprints are chosen for being small, and a table needs uniform keys.
inline uint64_t PassageKey(uint64_t hash) { return Mix(hash); }

struct Fingerprint {
  uint64_t key;
  uint32_t word;  // Where it begins.
};

// Each call takes an analyzer that has analyzed a text with Detail::kWords or more.
// Not thread-safe: it keeps buffers.
class Fingerprinter {
 public:
  // Appends the keys that an index stores for the text, some more than once.
  void AppendStored(const Analyzer& text, Buffer<uint64_t>& keys);

  // What to look up, in order of position. Winnowed keys keep the guarantee at a quarter of the
  // lookups; the rest add chances to meet a shorter or edited run.
  std::vector<Fingerprint> Exact(const Analyzer& text, bool winnowed);
  // Three content words in a row, in any order, each cut to six letters: for reworded text.
  std::vector<Fingerprint> Loose(const Analyzer& text, bool winnowed);

 private:
  // Both fill hashes_.
  void HashExact(const Analyzer& text);
  void HashLoose(const Analyzer& text);
  // Fills minima_ with the least of each window of hashes_; one window, if they are fewer.
  void SlideMinimum(size_t window);
  void AppendWinnowed(size_t window, Buffer<uint64_t>& keys);
  std::vector<Fingerprint> Select(size_t window);

  Buffer<uint64_t> hashes_;
  Buffer<uint64_t> minima_;
  Buffer<uint32_t> content_words_;
};

}  // namespace nearkin
