#include "query/essays/review/folded_text.h"

#include <algorithm>

namespace nearkin {

FoldedText::FoldedText(std::string_view text, const TextOptions& options) : starts_{0} {
  Analyzer analyzer(options);
  analyzer.Analyze(text, Analyzer::Detail::kOffsets);
  for (size_t i = 0; i < analyzer.words().size(); ++i) {
    letters_ += analyzer.word(i);
    starts_.push_back(static_cast<uint32_t>(letters_.size()));
    spans_.push_back(analyzer.source(i));
  }
}

uint32_t FoldedText::WordAt(size_t letter) const {
  return std::ranges::upper_bound(starts_, letter) - starts_.begin() - 1;
}

std::vector<Span> FoldedText::Find(const FoldedText& quoted, Span within) const {
  std::vector<Span> found;
  if (quoted.letters_.empty()) return found;
  const std::string_view letters(letters_.data(), starts_[within.end]);
  for (size_t at = starts_[within.begin];
       (at = letters.find(quoted.letters_, at)) != std::string_view::npos;) {
    const size_t end = at + quoted.letters_.size();
    const Span words = {WordAt(at), WordAt(end)};
    const bool whole = starts_[words.begin] == at && starts_[words.end] == end;
    if (whole) found.push_back(words);
    at = whole ? end : at + 1;
  }
  return found;
}

uint32_t FoldedText::Counterpart(const FoldedText& quoted, uint32_t word, uint32_t first) const {
  return WordAt(starts_[first] + quoted.starts_[word]);
}

}  // namespace nearkin
