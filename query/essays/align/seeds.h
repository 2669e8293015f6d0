// The first step of alignment: words of two texts that a shared phrase ties together.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.h"
#include "query/essays/align/passage.h"
#include "query/essays/align/wording.h"

namespace nearkin {

// A word of each text. Read as one 64-bit number, links sort by `a` and then `b`.
struct Link {
  uint32_t b;
  uint32_t a;
};

struct Seeds {
  static constexpr uint32_t kNoTerm = ~uint32_t{0};

  // The links whose `a` is in `range`.
  std::span<const Link> LinksIn(Span range) const;
  // The runs that have a word of `a` in `range`, which is not empty.
  std::span<const Run> RunsIn(Span range) const;

  // Together they cover each word of `a` that is in a shared run of kSureRun. In order, and
  // neighbours may overlap.
  std::vector<Run> runs;
  // Sorted and distinct. From the runs, from three words in a row, and from two content words that
  // stand close together in either order. A phrase that `b` keeps repeating gives none, so there
  // are few for each word.
  std::vector<Link> links;
  // For each term of `a`, the same term of `b`, or kNoTerm.
  std::vector<uint32_t> terms_in_b;
};

// The phrases of one text, `b`. A search takes time in proportion to the other text alone.
class SeedIndex {
 public:
  // `b` must outlive the searches.
  void Build(const Wording& b);
  void Search(const Wording& a, Seeds& seeds);

 private:
  // Maps a hash to the places where it occurs, earliest first.
  class Table {
   public:
    struct Slot {
      uint32_t count;  // 0 if the key is absent.
      uint32_t first;
    };

    // Places are below `places`, and must be added in descending order.
    void Reset(size_t places);
    void Add(uint64_t key, uint32_t place);
    Slot Find(uint64_t key) const {
      if ((present_[key >> shift_] >> key % 64 & 1) == 0) return {};
      const auto found = slots_.find(key);
      return found == slots_.end() ? Slot{} : found->second;
    }
    uint32_t next(uint32_t place) const { return next_[place]; }

   private:
    // The keys are uniform already.
    absl::flat_hash_map<uint64_t, Slot, std::hash<uint64_t>> slots_;
    Buffer<uint32_t> next_;
    // A bit for each key, since most that are looked for are absent. Its top bits choose the word.
    std::vector<uint64_t> present_;
    int shift_ = 0;
  };

  void BuildShingles(size_t width, Table& table);
  void FindRuns(const Wording& a, std::vector<Run>& runs);
  void LinkTriples(const Wording& a);
  void LinkPairs(const Wording& a);
  void AddLink(uint32_t a, uint32_t b);

  const Wording* b_ = nullptr;
  Table terms_;
  Table runs_;
  Table triples_;
  Table pairs_;
  std::vector<uint32_t> b_content_;  // Where the content words are.

  std::vector<uint32_t> a_content_;
  std::vector<uint8_t> in_run_;
  Buffer<uint64_t> shingles_;
  std::vector<uint64_t> links_;
};

}  // namespace nearkin
