#include "query/corpus/trim/sliced_words.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/base/bisect.h"
#include "core/base/hash.h"
#include "core/text/code_points.h"

namespace nearkin {
namespace {

constexpr size_t kSliceBytes = 16 << 10;
// What Analyzer::word() lets be read.
constexpr size_t kWordCopyBytes = 16;

// How the bytes between two words are shared among them.
struct Shares {
  uint32_t first_ends, second_begins;
};

Shares SharesOf(std::string_view text, Span gap) {
  Shares shares = {gap.end, 0};
  for (uint32_t at = gap.begin; at < gap.end && at < text.size(); ++at) {
    if (text[at] > ' ') continue;
    if (text[at] == '\n' || text[at] == '\r') return {at, at};
    if (text[at] == ' ') shares = {at, shares.second_begins == 0 ? at : shares.second_begins};
  }
  return shares;
}

}  // namespace

std::string_view TakeSlice(std::string_view& text) {
  // Chinese may have no spaces. These bytes begin U+5000 to U+9FFF, each of which is a word.
  constexpr std::string_view kBreaks = " \n\xE5\xE6\xE7\xE8\xE9";
  size_t end = kSliceBytes;
  while ((end = text.find_first_of(kBreaks, end)) < text.size() && text[end] == ' ') {
    while (end < text.size() && text[end] != '\n' && absl::ascii_isascii(text[end]) &&
           !absl::ascii_isalnum(text[end]))
      ++end;
    if (u_isalnum(FirstCodePoint(text, end))) break;
  }
  const std::string_view slice = text.substr(0, end);
  text.remove_prefix(slice.size());
  return slice;
}

uint64_t SliceAnalyzer::Analyze(std::string_view text, std::string_view slice,
                                Analyzer::Detail detail, uint64_t carried) {
  const auto first = static_cast<uint32_t>(slice.data() - text.data());
  std::span<const Sign> signs;
  if (with_signs_) signs = finder_.Find(text, {first, static_cast<uint32_t>(first + slice.size())});
  analyzer_.Analyze(slice, signs.empty() ? detail : Analyzer::Detail::kOffsets);
  signs_.clear();
  if (signs.empty() && carried == 0) return 0;

  signs_.assign(size() + 1, 0);
  signs_[0] = carried;
  for (uint32_t next = 0; !signs.empty();) {
    // The signs up to the word `next`. The line end that may follow the slice counts among them.
    next = FirstWordAfter(signs[0].at - first, next);
    const uint32_t end = first + (next == size() ? slice.size() + 1 : analyzer_.source(next).begin);
    const Shares shares =
        next == 0 ? Shares{0, 0} : SharesOf(text, {first + analyzer_.source(next - 1).end, end});
    for (; !signs.empty() && signs[0].at < end; signs = signs.subspan(1)) {
      const auto [at, point, in_formula] = signs[0];
      if (at < shares.first_ends) signs_[next - 1] = Mix(signs_[next - 1] + point);
      if (at >= shares.second_begins) signs_[next] = Mix(signs_[next] - point);
    }
  }
  return signs_.back();
}

// Signs may be at every word or far apart, so the steps grow and then shrink.
uint32_t SliceAnalyzer::FirstWordAfter(uint32_t byte, uint32_t from) const {
  const auto passes = [&](uint32_t step) {
    return from + step <= size() && analyzer_.source(from + step - 1).begin <= byte;
  };
  uint32_t step = 1;
  for (; passes(step); step *= 2) from += step;
  while ((step /= 2) > 0) from += passes(step) ? step : 0;
  return from;
}

std::span<const uint64_t> SliceAnalyzer::Hashes(Span words, const WordHashing& hashing) {
  const std::span<const uint64_t> plain = analyzer_.words().subspan(words.begin, words.size());
  if (hashing.plain() && signs_.empty()) return plain;
  hashes_.resize(words.size());
  for (size_t i = 0; i < plain.size(); ++i) {
    const uint32_t word = words.begin + i;
    hashes_[i] = hashing.plain()
                     ? plain[i] ^ signs_[word]
                     : HashBytes(analyzer_.word(word), hashing.seed ^ SignsAt(word)) & hashing.mask;
  }
  return hashes_;
}

void SlicedWords::Reset(std::string_view text) {
  text_ = text;
  slices_.clear();
  for (Analyzed& each : analyzed_) each.slice = {};
}

SlicedWords::Analyzed& SlicedWords::Find(uint32_t word) {
  for (Analyzed& each : analyzed_) {
    if (each.Holds(word)) return each;
  }
  const auto known = std::ranges::upper_bound(slices_, word, {},
                                              [](const Slice& slice) { return slice.words.end; });
  if (known != slices_.end()) {
    Analyzed& again = analyzed_[(known - slices_.begin()) % 2];
    again.words.Analyze(text_, text_.substr(known->bytes.begin, known->bytes.size()), detail_,
                        known->carried_in);
    again.slice = *known;
    return again;
  }
  while (true) {
    const Slice last = slices_.empty() ? Slice{} : slices_.back();
    std::string_view rest = text_.substr(last.bytes.end);
    if (rest.empty()) throw std::out_of_range("a text has fewer words than it had before");
    Analyzed& next = analyzed_[slices_.size() % 2];
    const uint64_t carried = next.words.Analyze(text_, TakeSlice(rest), detail_, last.carried_out);
    next.slice = {{last.words.end, last.words.end + next.words.size()},
                  {last.bytes.end, static_cast<uint32_t>(text_.size() - rest.size())},
                  last.carried_out,
                  carried};
    slices_.push_back(next.slice);
    if (next.Holds(word)) return next;
  }
}

template <typename Visit>
void SlicedWords::ForEachSlice(Span words, Visit visit) {
  while (words.begin < words.end) {
    Analyzed& found = Find(words.begin);
    const Span held = found.slice.words;
    const uint32_t end = std::min(words.end, held.end);
    visit(found.words, Span{words.begin - held.begin, end - held.begin});
    words.begin = end;
  }
}

Span SlicedWords::source(uint32_t word) {
  const Analyzed& found = Find(word);
  const Span within = found.words.analyzer().source(word - found.slice.words.begin);
  return {found.slice.bytes.begin + within.begin, found.slice.bytes.begin + within.end};
}

uint32_t SlicedWords::FirstWordAfter(uint32_t byte, Span among) {
  return FirstFalse(among.begin, among.end,
                    [&](uint32_t word) { return source(word).begin <= byte; });
}

std::string_view SlicedWords::Spell(Span words) {
  size_t size = 0;
  ForEachSlice(words, [&](const SliceAnalyzer& slice, Span some) {
    const Analyzer& text = slice.analyzer();
    const size_t folded = text.word(some.end - 1).end() - text.word(some.begin).begin();
    spelling_.resize(size + folded + some.size() * (2 + sizeof(uint64_t)) + kWordCopyBytes);
    char* out = &spelling_[size];
    for (uint32_t i = some.begin; i < some.end; ++i) {
      const std::string_view word = text.word(i);
      std::memcpy(out, word.data(), kWordCopyBytes);
      if (word.size() > kWordCopyBytes) std::memcpy(out, word.data(), word.size());
      out += word.size();
      if (const uint64_t signs = slice.SignsAt(i); signs != 0) {
        *out++ = '+';
        std::memcpy(out, &signs, sizeof signs);
        out += sizeof signs;
      }
      *out++ = ' ';
    }
    size = out - spelling_.data();
  });
  return {spelling_.data(), size};
}

void SlicedWords::AppendHashes(Span words, const WordHashing& hashing, Buffer<uint64_t>& out) {
  ForEachSlice(words,
               [&](SliceAnalyzer& slice, Span some) { Append(out, slice.Hashes(some, hashing)); });
}

}  // namespace nearkin
