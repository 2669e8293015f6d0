#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "indexer/input/formats/pdf/letters.h"
#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/quantile.h"

namespace nearkin {
namespace {

// Shares of the page's height: an inch of a letter or A4 page, and the widest margins, TeX's.
constexpr float kMargin = 0.09, kWideMargin = 0.2;

// A line that may be a head or a foot.
struct Edge {
  PdfLine* line;
  bool in_margin;
  bool apart;  // There is clearly more room between it and the text than between lines.
  std::u32string letters;
  std::vector<long> numbers;
};

void Parse(Edge& edge) {
  constexpr long kLargest = 1'000'000;
  bool in_number = false;
  for (const char32_t c : FromUtf8(edge.line->text)) {
    if (IsDecimal(c)) {
      if (!in_number) edge.numbers.push_back(0);
      long& number = edge.numbers.back();
      number = std::min(kLargest, number * 10 + u_charDigitValue(static_cast<UChar32>(c)));
    } else if (IsLetter(c)) {
      edge.letters += static_cast<char32_t>(u_tolower(static_cast<UChar32>(c)));
    }
    in_number = IsDecimal(c);
  }
}

// `depth` gives how far a line is from the top, or from the bottom.
void AddEdges(PdfPage& page, auto depth, std::vector<Edge>& edges) {
  constexpr size_t kMostLines = 4;
  std::vector<PdfLine*> lines;
  for (PdfLine& line : page.lines) {
    if (!line.turned) lines.push_back(&line);
  }
  std::ranges::stable_sort(lines, {}, depth);
  const auto step = [&](size_t i) { return depth(lines[i]) - depth(lines[i - 1]); };
  std::vector<float> steps, sizes;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (step(i) > lines[i]->size / 2) steps.push_back(step(i));
    sizes.push_back(lines[i]->size);
  }
  const float usual_step = Quantile(steps, 0.5), usual_size = Quantile(sizes, 0.5);
  size_t apart = 0;
  for (size_t i = 1; i < std::min(lines.size(), kMostLines + 1) && apart == 0; ++i) {
    const float usual = steps.size() >= 3 ? usual_step : 1.5F * lines[i]->size;
    if (step(i) > std::max(1.2F * usual, 1.6F * lines[i - 1]->size)) apart = i;
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    PdfLine& line = *lines[i];
    const bool in_margin = depth(&line) < kMargin * page.height;
    const bool plain = sizes.empty() || line.size <= 1.1 * usual_size;
    const bool outer = plain && (i < apart || depth(&line) - depth(lines[0]) < line.size / 2);
    if (!in_margin && !(outer && depth(&line) < kWideMargin * page.height)) break;
    if (line.hidden.empty() && !line.footnote)
      edges.push_back({&line, in_margin, plain && i < apart});
  }
}

std::vector<Edge> EdgesOf(PdfPage& page) {
  std::vector<Edge> edges;
  const auto middle = [](const PdfLine* line) { return (line->box.top + line->box.bottom) / 2; };
  AddEdges(page, middle, edges);
  AddEdges(
      page, [&](const PdfLine* line) { return page.height - middle(line); }, edges);
  for (PdfLine& line : page.lines) {
    if (line.turned && line.hidden.empty()) edges.push_back({&line});
  }
  for (Edge& edge : edges) Parse(edge);
  return edges;
}

// A line that is not set apart may be a table's row, so it must recur in its place with all its
// numbers, but for that of the page.
std::u32string StrictKey(const Edge& edge, long page) {
  std::u32string key = edge.letters;
  key += static_cast<char32_t>(std::lround(std::abs(edge.line->box.bottom) / 4));
  for (const long number : edge.numbers) key += number == page ? 0 : number + 1;
  return key;
}

// Such as "7", "- vii -" or "Page 7 of 9".
bool IsPageNumber(const Edge& edge, long page) {
  constexpr size_t kMostLetters = 12;
  // In double spacing, it stands no further off than the lines do.
  if (edge.letters.empty() && edge.numbers == std::vector{page}) return true;
  if (!edge.in_margin && !edge.apart) return false;
  if (edge.numbers.empty()) {
    return edge.apart && !edge.letters.empty() && edge.letters.size() <= 5 &&
           edge.letters.find_first_not_of(U"ivx") == edge.letters.npos;
  }
  if (edge.letters.empty())
    return edge.numbers.size() <= 2 && edge.numbers[0] < 1000 &&
           (edge.apart || edge.line->text.size() <= 3);
  return edge.apart && edge.in_margin && edge.letters.size() <= kMostLetters &&
         edge.numbers[0] == page;
}

// A book's heads change with its sections, but the page's number is at one end of each. Gives that
// number less `page`.
std::vector<long> NumberingsOf(const Edge& edge, long page) {
  const PdfLine& line = *edge.line;
  std::vector<long> offsets;
  const bool bare = edge.letters.empty() && edge.numbers.size() == 1;
  if (!(edge.apart || bare) || edge.numbers.empty()) return offsets;
  if (IsDecimal(LastCharacter(line.text))) offsets.push_back(edge.numbers.back() - page);
  // A note at the foot begins with a number too, and ends a sentence.
  if (IsDecimal(FirstCharacter(line.text)) && !line.text.ends_with('.')) {
    offsets.push_back(edge.numbers.front() - page);
  }
  return offsets;
}

}  // namespace

void RemoveRunningHeads(std::vector<PdfPage>& pages) {
  std::vector<std::vector<Edge>> edges;
  std::map<std::u32string, std::set<long>> pages_with;
  std::map<long, std::set<long>> pages_numbered;
  for (PdfPage& page : pages) {
    const long number = std::ssize(edges) + 1;
    for (const Edge& edge : edges.emplace_back(EdgesOf(page))) {
      pages_with[edge.letters].insert(number);
      pages_with[StrictKey(edge, number)].insert(number);
      for (const long offset : NumberingsOf(edge, number)) pages_numbered[offset].insert(number);
    }
  }
  // Odd and even pages may differ, and a book's heads change with its chapters.
  const size_t enough = std::clamp<size_t>(pages.size() / 2, 2, 4);
  const auto numbers_pages = [&](long offset) {
    return pages_numbered[offset].size() >= std::max<size_t>(3, pages.size() / 4);
  };
  for (long number = 1; number <= std::ssize(pages); ++number) {
    std::vector<PdfLine>& lines = pages[number - 1].lines;
    std::set<const PdfLine*> heads;
    for (const Edge& edge : edges[number - 1]) {
      const bool recurs =
          edge.apart
              ? !edge.letters.empty() && pages_with[edge.letters].size() >= enough
              : edge.letters.size() >= 4 && pages_with[StrictKey(edge, number)].size() >= enough;
      if (recurs || (edge.apart && edge.line->artifact) ||
          (IsPageNumber(edge, number) && (lines.size() > 1 || pages.size() > 1)) ||
          std::ranges::any_of(NumberingsOf(edge, number), numbers_pages)) {
        heads.insert(edge.line);
      }
    }
    std::erase_if(lines, [&](const PdfLine& line) { return heads.contains(&line); });
  }
}

}  // namespace nearkin
