#include "indexer/input/formats/outline.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "indexer/input/formats/quantile.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

using Role = Layout::Role;

// Of each list. A document with more is no essay, and they would outweigh its text in memory.
constexpr size_t kMostEntries = 200'000;
// In points. Styles for quotations indent by a quarter of an inch or more.
constexpr float kLeastIndent = 12;
// At least this share of the prose is the body. A flush title does not make blocks of all the rest.
constexpr double kLeastBody = 0.2;

// A hanging indent, as in a list of references, leaves the paragraph where its first line is.
float Indent(const ParagraphForm& form) { return form.left + std::min(form.first_line, 0.0F); }

bool MayBeBlock(const ParagraphForm& form) { return !form.heading && !form.listed && !form.aside; }

Span Trimmed(std::string_view text, Span span) {
  const std::string_view part = Trim(text.substr(span.begin, span.size()));
  if (part.empty()) return {0, 0};
  const auto begin = static_cast<uint32_t>(part.data() - text.data());
  return {begin, begin + static_cast<uint32_t>(part.size())};
}

}  // namespace

void Outline::AddPart(Role role, Span span) {
  if (span.size() > 0 && parts_.size() < kMostEntries) parts_.push_back({role, span});
}

void Outline::AddParagraph(Span span, const ParagraphForm& form) {
  if (span.size() > 0 && paragraphs_.size() < kMostEntries) paragraphs_.push_back({span, form});
}

float Outline::BodyIndent() const {
  std::map<float, double> bytes_at;
  for (const auto& [span, form] : paragraphs_) {
    if (MayBeBlock(form) && !form.quotation) bytes_at[Indent(form)] += span.size();
  }
  return Quantile(bytes_at, kLeastBody);
}

std::vector<Layout::Part> Outline::Finish(std::string_view text) && {
  const float body = BodyIndent();
  for (const auto& [span, form] : paragraphs_) {
    if (form.heading) AddPart(Role::kHeading, span);
    if (form.quotation || (MayBeBlock(form) && Indent(form) >= body + kLeastIndent)) {
      AddPart(Role::kBlock, span);
    }
  }
  std::ranges::sort(parts_, {}, [](auto& part) { return std::tuple(part.role, part.span); });
  std::vector<Layout::Part> joined;
  for (const auto& [role, untrimmed] : parts_) {
    const Span span = Trimmed(text, untrimmed);
    if (span.size() == 0) continue;
    if (!joined.empty() && joined.back().role == role) {
      uint32_t& end = joined.back().span.end;
      const bool continues = role == Role::kBlock || role == Role::kTable;
      if (span.begin < end || (continues && Trimmed(text, {end, span.begin}).size() == 0)) {
        end = std::max(end, span.end);
        continue;
      }
    }
    joined.push_back({role, span});
  }
  std::ranges::stable_sort(joined, {}, [](auto& part) { return part.span.begin; });
  return joined;
}

namespace {

struct PlainLine {
  Span span;
  std::string_view words;
  float indent;  // In points, as if typed at ten characters an inch.
};

std::vector<PlainLine> LinesOf(std::string_view text) {
  std::vector<PlainLine> lines;
  for (size_t at = 0; at < text.size() && lines.size() < kMostEntries;) {
    const size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string_view line = text.substr(at, end - at);
    const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
    lines.push_back({{static_cast<uint32_t>(at), static_cast<uint32_t>(end)},
                     Trim(line),
                     7.2F * (margin.size() + 4 * std::ranges::count(margin, '\t'))});
    at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

bool IsRow(std::string_view words) {
  return std::ranges::count(words, '\t') >= 2 || std::ranges::count(words, '|') >= 2;
}

}  // namespace

Layout LayoutOfPlainText(std::string_view text) {
  constexpr size_t kLongestHeading = 60;
  constexpr size_t kLongestWrappedLine = 130;
  const std::vector<PlainLine> lines = LinesOf(text);
  const PlainLine blank = {};
  Outline outline;
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto& span = lines[i].span;
    const auto& words = lines[i].words;
    const auto indent = lines[i].indent;
    if (words.empty()) continue;
    const PlainLine& before = i > 0 ? lines[i - 1] : blank;
    const PlainLine& after = i + 1 < lines.size() ? lines[i + 1] : blank;
    if (IsRow(words) && (IsRow(before.words) || IsRow(after.words))) {
      outline.AddPart(Role::kTable, span);
      continue;
    }
    // An indent on one line alone is how any paragraph may begin.
    const auto continues = [&](const PlainLine& other) {
      return !other.words.empty() && other.indent == indent &&
             std::max(other.words.size(), words.size()) <= kLongestWrappedLine;
    };
    const PlainLine& lead = before.words.empty() && i > 1 ? lines[i - 2] : before;
    const bool set_off = continues(before) || continues(after) ||
                         (lead.words.ends_with(':') && words.size() > kLongestWrappedLine);
    outline.AddParagraph(
        span, {.left = set_off ? indent : 0,
               .heading = before.words.empty() && after.words.empty() && !words.starts_with('>') &&
                          words.size() <= kLongestHeading && absl::ascii_isalnum(words.back()),
               .quotation = words.starts_with('>')});
  }
  return {.parts = std::move(outline).Finish(text)};
}

}  // namespace nearkin
