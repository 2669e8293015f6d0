#include "query/corpus/trim/chunker.h"

#include <algorithm>

#include "core/base/hash.h"
#include "core/text/kernels.h"

namespace nearkin {
namespace {

// Words in hand are divided once there are so many, while they are still in the cache.
constexpr size_t kBatchWords = 2048;

}  // namespace

RunHashes::RunHashes(size_t longest_run) : powers_(1, 1), sums_(1, 0) {
  while (powers_.size() <= longest_run) powers_.push_back(powers_.back() * kGoldenRatio);
}

void RunHashes::Append(std::span<const uint64_t> words) {
  uint64_t sum = sums_.back();
  sums_.resize(sums_.size() + words.size());
  uint64_t* const out = sums_.data() + sums_.size() - words.size();
  size_t i = 0;
  // Two words for each product that the next must wait for.
  for (; i + 1 < words.size(); i += 2) {
    out[i] = sum * kGoldenRatio + words[i];
    out[i + 1] = sum =
        sum * (kGoldenRatio * kGoldenRatio) + (words[i] * kGoldenRatio + words[i + 1]);
  }
  if (i < words.size()) out[i] = sum * kGoldenRatio + words[i];
}

void RunHashes::HashAll(size_t count, Buffer<uint64_t>& out) const {
  out.clear();
  out.resize(size() - count + 1);
  const uint64_t power = powers_[count];
  const uint64_t* sum = sums_.data();
  for (uint64_t& hash : out) {
    hash = sum[count] - *sum * power;
    ++sum;
  }
}

Chunker::Chunker(size_t window_words)
    : window_words_(window_words),
      choices_(std::min<size_t>((window_words + 1) / 2, (Chunk::kMostWindows + 1) / 2)),
      anchor_words_(window_words - choices_ + 1),
      hashes_(window_words + Chunk::kMostWindows) {}

std::span<const Chunk> Chunker::Add(std::span<const uint64_t> words) {
  chunks_.clear();
  hashes_.Append(words);
  if (hashes_.size() >= kBatchWords) Divide(/*all=*/false);
  return chunks_;
}

std::span<const Chunk> Chunker::Finish() {
  chunks_.clear();
  if (hashes_.size() >= window_words_) Divide(/*all=*/true);
  hashes_.DropFirst(hashes_.size());
  first_word_ = 0;
  return chunks_;
}

void Chunker::Divide(bool all) {
  hashes_.HashAll(anchor_words_, anchors_);
  for (size_t covered = 1; covered < choices_;) {
    const size_t step = std::min(covered, choices_ - covered);
    LowerToLater(anchors_, step);
    anchors_.resize(anchors_.size() - step);
    covered += step;
  }
  const size_t windows = anchors_.size();
  changes_.resize(windows);
  const uint64_t* const anchors = anchors_.data();
  uint32_t* change = changes_.data();
  for (uint32_t i = 1; i < windows; ++i) {
    *change = i;
    change += anchors[i] != anchors[i - 1];
  }
  *change++ = windows;

  size_t begin = 0;
  for (const uint32_t end : std::span(changes_.data(), change)) {
    // Only text that loops keeps an anchor for longer than there are choices. Its chunks end at the
    // same point of the loop, so that they come out equal.
    for (size_t last = begin + choices_ - 1; last + 1 < end; ++last) {
      if (hashes_(last, anchor_words_) != anchors[last]) continue;
      AddChunk(begin, last + 1);
      begin = last + 1;
      last += choices_ - 1;
    }
    if (end == windows && !all) break;
    AddChunk(begin, end);
    begin = end;
  }
  hashes_.DropFirst(begin);
  first_word_ += begin;
}

void Chunker::AddChunk(size_t begin, size_t end) {
  chunks_.push_back({Mix(anchors_[begin]), Mix(hashes_(begin, end - begin + window_words_ - 1)),
                     static_cast<uint32_t>(first_word_ + begin),
                     static_cast<uint32_t>(end - begin)});
}

}  // namespace nearkin
