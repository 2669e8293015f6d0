#include "query/corpus/dedup/excerpt.h"

#include <algorithm>

#include "core/text/utf8.h"

namespace nearkin {
namespace {

constexpr uint32_t kContextWords = 20;
constexpr uint32_t kLeastHiddenWords = 40;
constexpr uint32_t kLongestShownRun = 200;  // Of marked words, where there are many.
constexpr uint32_t kMostShownWords = 2500;
// A word, or what stands between two, can be of any length.
constexpr size_t kMostShownBytes = 48 << 10;

}  // namespace

Excerpt MakeExcerpt(std::string_view text, const Analyzer& analyzer, std::span<const Span> marked) {
  Excerpt excerpt = {.words = static_cast<uint32_t>(analyzer.words().size())};
  for (const Span span : marked) excerpt.marked_words += span.size();

  uint32_t word = 0, shown_words = 0, passed_marked = 0;
  size_t byte = 0, shown_bytes = 0;
  const auto begin_of = [&](uint32_t i) {
    return i < excerpt.words ? analyzer.source(i).begin : text.size();
  };
  const auto full = [&] {
    return shown_words >= kMostShownWords || shown_bytes >= kMostShownBytes;
  };
  // Unmarked text takes the punctuation on both its sides.
  const auto show = [&](uint32_t end, bool mark) {
    if (full()) return;
    end = std::min(end, word + kMostShownWords - shown_words);
    // One character can be several words, as ㍿ is.
    const size_t stop = std::max<size_t>(byte, mark ? analyzer.source(end - 1).end : begin_of(end));
    const std::string_view part = text.substr(byte, stop - byte);
    if (!part.empty()) excerpt.parts.push_back({Abridge(part, kMostShownBytes), mark});
    shown_words += end - word;
    passed_marked += mark ? end - word : 0;
    shown_bytes += part.size();
    word = end;
    byte = stop;
  };
  // Passes over the words before `end`.
  const auto hide = [&](uint32_t end, bool mark) {
    if (full()) return;
    excerpt.parts.push_back({.hidden_words = end - word, .hidden_marked = mark ? end - word : 0});
    passed_marked += mark ? end - word : 0;
    word = end;
    byte = begin_of(word);
  };
  for (size_t i = 0; i <= marked.size() && !full(); ++i) {
    const bool last = i == marked.size();
    const uint32_t next = last ? excerpt.words : marked[i].begin;
    // With nothing marked, the start of the text says what it is.
    const uint32_t after = marked.empty() ? 3 * kContextWords : kContextWords;
    const uint32_t before = last ? 0 : kContextWords;
    if (next - word >= after + kLeastHiddenWords + before) {
      show(word + after, false);
      hide(next - before, false);
    }
    show(next, false);
    if (last) break;
    // Or the start of a book would leave no room for the passage that another text has of it.
    if (marked[i].size() > kLongestShownRun && excerpt.marked_words > kMostShownWords / 2) {
      show(word + kContextWords, true);
      hide(marked[i].end - kContextWords, true);
    }
    show(marked[i].end, true);
  }
  if (word < excerpt.words) {
    excerpt.parts.push_back({.hidden_words = excerpt.words - word,
                             .hidden_marked = excerpt.marked_words - passed_marked});
  }
  return excerpt;
}

}  // namespace nearkin
