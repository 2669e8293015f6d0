#include "query/corpus/trim/sliced_words.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/base/hash.h"

namespace nearkin {
namespace {

constexpr size_t kSliceBytes = 16 << 10;
// What Analyzer::word() lets be read.
constexpr size_t kWordCopyBytes = 16;

}  // namespace

void WordHashing::Append(const Analyzer& text, Span words, Buffer<uint64_t>& out) const {
  if (plain()) return nearkin::Append(out, text.words().subspan(words.begin, words.size()));
  for (uint32_t i = words.begin; i < words.end; ++i)
    out.push_back(HashBytes(text.word(i), seed) & mask);
}

std::string_view TakeSlice(std::string_view& text) {
  // Chinese may have no spaces. These bytes begin U+5000 to U+9FFF, each of which is a word.
  constexpr std::string_view kBreaks = " \n\xE5\xE6\xE7\xE8\xE9";
  const std::string_view slice = text.substr(0, text.find_first_of(kBreaks, kSliceBytes));
  text.remove_prefix(slice.size());
  return slice;
}

void SlicedWords::Reset(std::string_view text) {
  text_ = text;
  slices_.clear();
  for (Analyzed& each : analyzed_) each.slice = {};
}

const SlicedWords::Analyzed& SlicedWords::Find(uint32_t word) {
  for (const Analyzed& each : analyzed_) {
    if (each.Holds(word)) return each;
  }
  const auto known = std::ranges::upper_bound(slices_, word, {},
                                              [](const Slice& slice) { return slice.words.end; });
  if (known != slices_.end()) {
    Analyzed& again = analyzed_[(known - slices_.begin()) % 2];
    again.analyzer.Analyze(text_.substr(known->bytes.begin, known->bytes.size()), detail_);
    again.slice = *known;
    return again;
  }
  while (true) {
    const Slice last = slices_.empty() ? Slice{} : slices_.back();
    std::string_view rest = text_.substr(last.bytes.end);
    if (rest.empty()) throw std::out_of_range("a text has fewer words than it had before");
    Analyzed& next = analyzed_[slices_.size() % 2];
    next.analyzer.Analyze(TakeSlice(rest), detail_);
    next.slice = {
        {last.words.end, static_cast<uint32_t>(last.words.end + next.analyzer.words().size())},
        {last.bytes.end, static_cast<uint32_t>(text_.size() - rest.size())}};
    slices_.push_back(next.slice);
    if (next.Holds(word)) return next;
  }
}

template <typename Visit>
void SlicedWords::ForEachSlice(Span words, Visit visit) {
  while (words.begin < words.end) {
    const Analyzed& found = Find(words.begin);
    const Span held = found.slice.words;
    const uint32_t end = std::min(words.end, held.end);
    visit(found.analyzer, Span{words.begin - held.begin, end - held.begin});
    words.begin = end;
  }
}

Span SlicedWords::source(uint32_t word) {
  const Analyzed& found = Find(word);
  const Span within = found.analyzer.source(word - found.slice.words.begin);
  return {found.slice.bytes.begin + within.begin, found.slice.bytes.begin + within.end};
}

std::string_view SlicedWords::Spell(Span words) {
  size_t size = 0;
  ForEachSlice(words, [&](const Analyzer& text, Span some) {
    const size_t folded = text.word(some.end - 1).end() - text.word(some.begin).begin();
    spelling_.resize(size + folded + some.size() + kWordCopyBytes);
    char* out = &spelling_[size];
    for (uint32_t i = some.begin; i < some.end; ++i) {
      const std::string_view word = text.word(i);
      std::memcpy(out, word.data(), kWordCopyBytes);
      if (word.size() > kWordCopyBytes) std::memcpy(out, word.data(), word.size());
      out += word.size();
      *out++ = ' ';
    }
    size = out - spelling_.data();
  });
  return {spelling_.data(), size};
}

void SlicedWords::AppendHashes(Span words, const WordHashing& hashing, Buffer<uint64_t>& out) {
  ForEachSlice(words, [&](const Analyzer& text, Span some) { hashing.Append(text, some, out); });
}

}  // namespace nearkin
