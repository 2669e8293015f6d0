// Groups a text's windows, which are its runs of TrimRules::words words, into chunks.
//
// A window's anchor is the least hash among its runs of about half that length, and a chunk is some
// consecutive windows with one anchor. Equal windows have equal anchors, so a window can be
// repeated only if another chunk has its anchor; and there are 13 times fewer chunks than windows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/buffer.h"

namespace nearkin {

// Hashes any run of a sequence in constant time, as a polynomial modulo 2^64. Only the high bits of
// such a hash are well mixed.
class RunHashes {
 public:
  explicit RunHashes(size_t longest_run);

  size_t size() const { return sums_.size() - 1; }
  void Append(std::span<const uint64_t> words);
  void DropFirst(size_t count) { sums_.erase(sums_.begin(), sums_.begin() + count); }

  uint64_t operator()(size_t begin, size_t count) const {
    return sums_[begin + count] - sums_[begin] * powers_[count];
  }
  // Replaces `out` with the hash of every run of `count`, which is at most size().
  void HashAll(size_t count, Buffer<uint64_t>& out) const;

 private:
  std::vector<uint64_t> powers_;
  Buffer<uint64_t> sums_;  // The hash of each prefix.
};

struct Chunk {
  static constexpr uint32_t kMostWindows = 63;

  uint64_t anchor;   // Well mixed.
  uint64_t content;  // A well mixed hash of all the words of its windows.
  uint32_t first_word;
  // Fewer than a window has words, unless that is 1. So none stands wholly before another.
  uint32_t windows;
};

// Give it a text's words in any number of calls of Add(), and then call Finish().
class Chunker {
 public:
  explicit Chunker(size_t window_words);

  // Both give the chunks that they complete, until the next call.
  std::span<const Chunk> Add(std::span<const uint64_t> words);
  std::span<const Chunk> Finish();

 private:
  // Makes chunks of the words in hand. The last one may go on, and waits unless `all`.
  void Divide(bool all);
  void AddChunk(size_t begin, size_t end);

  size_t window_words_;
  size_t choices_;  // The runs in a window, of which one is its anchor.
  size_t anchor_words_;
  RunHashes hashes_;
  uint32_t first_word_ = 0;  // The first that is still in hand.
  Buffer<uint64_t> anchors_;
  Buffer<uint32_t> changes_;
  std::vector<Chunk> chunks_;
};

}  // namespace nearkin
