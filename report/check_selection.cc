#include "report/check_selection.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/text/utf8.h"

namespace nearkin {
namespace {

constexpr size_t kCountedSources = 30;
constexpr size_t kOtherSources = 3;
constexpr size_t kFullyDrawnGroup = 24;
constexpr int kLinksPerMember = 6;
constexpr uint32_t kContextBytes = 240;
constexpr size_t kWidestWrappedLine = 160;  // In code points.

}  // namespace

std::vector<const SourceMatch*> SourcesToShow(const Submission& submission) {
  std::vector<const SourceMatch*> shown;
  std::vector<char> covered;  // For each byte: 1 if shared, 2 if counted.
  size_t counted = 0;
  size_t others = 0;
  for (const SourceMatch& source : submission.sources) {
    const bool counts = source.counted_words > 0 || source.meaning_words > 0;
    bool show = counts ? ++counted <= kCountedSources : ++others <= kOtherSources;
    show |= std::ranges::count(submission.dismissals, source.text, &Dismissal::source) > 0;
    for (const MatchedPassage& passage : source.passages) {
      for (const auto& [span, standing] : passage.a_shared) {
        covered.resize(std::max<size_t>(covered.size(), span.end));
        const char level = standing == Standing::kCounted ? 2 : 1;
        for (char& byte : std::span(covered).subspan(span.begin, span.size())) {
          show |= byte < level;
          byte = std::max(byte, level);
        }
      }
    }
    if (show) shown.push_back(&source);
  }
  return shown;
}

std::vector<LinkedGroup::Link> LinksToShow(const LinkedGroup& group) {
  if (group.members.size() <= kFullyDrawnGroup) return group.links;
  std::vector<LinkedGroup::Link> shown;
  std::vector<int> links_of(group.members.back() + 1);
  for (const LinkedGroup::Link& link : group.links) {
    if (std::min(links_of[link.a], links_of[link.b]) >= kLinksPerMember) continue;
    ++links_of[link.a];
    ++links_of[link.b];
    shown.push_back(link);
  }
  return shown;
}

std::vector<Span> Excerpts(std::string_view text, std::vector<Span> passages) {
  std::ranges::sort(passages, {}, &Span::begin);
  std::vector<Span> excerpts;
  for (const Span passage : passages) {
    const auto boundary = [&](size_t at) {
      return static_cast<uint32_t>(Truncate(text, at).size());
    };
    const Span wide = {boundary(passage.begin - std::min(passage.begin, kContextBytes)),
                       boundary(passage.end + kContextBytes)};
    if (excerpts.empty() || excerpts.back().end < wide.begin) excerpts.push_back(wide);
    excerpts.back().end = std::max(excerpts.back().end, wide.end);
  }
  return excerpts;
}

std::vector<uint32_t> ParagraphStarts(std::string_view text) {
  std::vector<uint32_t> lines;
  std::vector<uint32_t> after_blanks;
  bool wrapped = true;
  bool blank = false;
  const char line_end = text.find('\n') == text.npos ? '\r' : '\n';
  for (size_t begin = 0; begin < text.size();) {
    const std::string_view line = text.substr(begin, text.find(line_end, begin) - begin);
    const bool was_blank = std::exchange(blank, line.find_first_not_of(" \t\r\f") == line.npos);
    if (!blank) {
      if (was_blank && !lines.empty()) after_blanks.push_back(begin);
      lines.push_back(begin);
      wrapped = wrapped && CountCodePoints(line) <= kWidestWrappedLine;
    }
    begin += line.size() + 1;
  }
  if (wrapped && !after_blanks.empty()) return after_blanks;
  if (!lines.empty()) lines.erase(lines.begin());
  return lines;
}

}  // namespace nearkin
