// Works on lines with their boxes and sizes alone, whatever found them.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "indexer/input/formats/pdf/page.h"
#include "indexer/input/formats/quantile.h"

namespace nearkin {
namespace {

using Role = Layout::Role;

constexpr float kAligned = 2;  // Points between two edges that are meant to be one.
// Anything further in than the second is another column.
constexpr float kLeastIndent = 12, kMostIndent = 110;
constexpr size_t kMostLines = 1000;  // A page with more is a map or a plot.

// The value of `measure` below which that share of the text lies.
template <typename Measure>
float Usual(const std::vector<PdfPage>& pages, double share, Measure measure) {
  std::map<float, double> bytes_at;
  for (const PdfPage& page : pages) {
    for (const PdfLine& line : page.lines) bytes_at[measure(line)] += line.text.size();
  }
  return Quantile(bytes_at, share);
}

class PartFinder {
 public:
  explicit PartFinder(const std::vector<PdfPage>& pages)
      : size_(Usual(pages, 0.6, [](const PdfLine& line) { return line.size; })),
        width_(Usual(pages, 0.8, [](const PdfLine& line) { return line.box.width(); })) {}

  void Read(std::span<PdfLine> lines) {
    if (lines.size() > kMostLines) return;
    lines = lines.first(MarkNotes(lines));
    for (PdfLine& line : lines) {
      if (line.cells || IsCell(line, lines)) Mark(line, Role::kTable);
    }
    for (size_t i = 0; i < lines.size(); ++i) {
      if (!lines[i].role) i = MarkBlock(lines, i);
      if (!lines[i].role && IsHeading(lines, i)) Mark(lines[i], Role::kHeading, /*begins=*/true);
    }
    if (!lines.empty()) last_ = &lines.back();
  }

 private:
  static void Mark(PdfLine& line, Role role, bool begins = false) {
    line.role = role;
    line.begins_part = begins;
  }
  static bool EndsClause(const PdfLine& line) {
    constexpr size_t kLongestMark = 4;  // A closing quotation mark or a note's number may follow.
    const size_t stop = line.text.find_last_of(".:!?)");
    return (stop != line.text.npos && line.text.size() - stop <= kLongestMark &&
            !absl::ascii_isalpha(line.text.back())) ||
           line.text.ends_with("。") || line.text.ends_with("：");
  }
  const PdfLine* Before(std::span<PdfLine> lines, size_t i) const {
    return i > 0 ? &lines[i - 1] : last_;
  }

  // Notes are small print at the foot, from a number on. Gives the place of their first line.
  size_t MarkNotes(std::span<PdfLine> lines) const {
    const auto numbered = [](const PdfLine& line) {
      const size_t digits = std::min(line.text.find_first_not_of("0123456789*"), line.text.size());
      return digits >= 1 && digits <= 3;
    };
    size_t first = lines.size();
    for (size_t i = lines.size(); i-- > 0 && lines[i].size < 0.93 * size_;) {
      if (numbered(lines[i])) first = i;
    }
    for (PdfLine& line : lines.subspan(first)) {
      Mark(line, Role::kNote,
           numbered(line) && (&line == &lines[first] || EndsClause((&line)[-1])));
    }
    return first;
  }

  bool IsCell(const PdfLine& line, std::span<const PdfLine> lines) const {
    const auto beside = [&](const PdfLine& other) {
      return other.box.width() < width_ / 2 &&
             std::abs(other.box.bottom - line.box.bottom) < kAligned;
    };
    return beside(line) && std::ranges::count_if(lines, beside) >= 3;
  }

  bool IsHeading(std::span<PdfLine> lines, size_t i) const {
    const PdfLine& line = lines[i];
    if (line.text.empty()) return false;
    if (line.size > 1.15 * size_) return true;
    const PdfLine* before = Before(lines, i);
    return line.box.width() < width_ / 2 && absl::ascii_isalpha(line.text.back()) &&
           !absl::ascii_islower(line.text.front()) && before != nullptr && EndsClause(*before);
  }

  static bool IsIndented(const PdfLine& line, std::span<const PdfLine> lines) {
    return std::ranges::any_of(lines, [&](const PdfLine& other) {
      const float indent = line.box.left - other.box.left;
      return indent >= kLeastIndent && indent <= kMostIndent &&
             other.box.width() > line.box.width() / 2;
    });
  }

  // Whether the line ends only because the margin has come.
  bool Wraps(const PdfLine& line, float right) const {
    return line.box.right > right - 0.2 * width_ && !line.text.ends_with(':');
  }

  // A block is a run of lines with one indent. Gives the place of its last line, or else `first`.
  size_t MarkBlock(std::span<PdfLine> lines, size_t first) const {
    const float left = lines[first].box.left;
    const PdfLine* before = Before(lines, first);
    const bool continued = before != nullptr && before->role == Role::kBlock &&
                           std::abs(before->box.left - left) < kAligned;
    if (!continued && !IsIndented(lines[first], lines)) return first;
    size_t end = first;
    float right = 0;
    // A later paragraph of a block may begin further in.
    const auto aligned = [&](size_t i) {
      return i < lines.size() && std::abs(lines[i].box.left - left) < kAligned;
    };
    for (; aligned(end) || (aligned(end + 1) && lines[end].box.left > left); ++end) {
      right = std::max(right, lines[end].box.right);
    }
    const size_t last = end - 1;
    const bool introduced = before != nullptr && before->text.ends_with(':');
    // The run's last line may be the first of an ordinary paragraph, which has the same indent.
    const PdfLine& tail = lines[last];
    if (Wraps(tail, right) && !EndsClause(tail) && end < lines.size() &&
        lines[end].box.left < left) {
      --end;
    }
    // The lines of a hanging indent, as in a list, go on from a line that is further out.
    const bool hangs = before != nullptr && before->box.left < left - kAligned &&
                       Wraps(*before, right) && !EndsClause(*before);
    if (hangs || (end - first < 2 && !continued && !introduced)) return last;
    for (PdfLine& line : lines.subspan(first, end - first)) Mark(line, Role::kBlock);
    return last;
  }

  float size_, width_;             // Of a usual line.
  const PdfLine* last_ = nullptr;  // Of the body of the page before.
};

}  // namespace

void FindPdfParts(std::vector<PdfPage>& pages) {
  PartFinder finder(pages);
  for (PdfPage& page : pages) finder.Read(page.lines);
}

}  // namespace nearkin
