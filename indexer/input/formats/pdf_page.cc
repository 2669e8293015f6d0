#include "indexer/input/formats/pdf/page.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <unicode/ubidi.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace nearkin {
namespace {

// One row of pdftotext's table.
struct Row {
  static constexpr float kPage = 1, kLine = 4, kWord = 5;

  float level = 0;
  PdfBox box;
  std::string_view text;
};

Row ParseRow(std::string_view line) {
  float numbers[11] = {};
  for (float& number : numbers) {
    const size_t end = line.find('\t');
    if (end == line.npos) return {};
    std::from_chars(line.data(), line.data() + end, number);
    if (!std::isfinite(number)) number = 0;
    line.remove_prefix(end + 1);
  }
  const float left = numbers[6], top = numbers[7];
  return {numbers[0], {left, top, left + numbers[8], top + numbers[9]}, line};
}

std::string WithoutNumbers(std::string line) {
  std::erase_if(line, [](char c) { return absl::ascii_isdigit(c) || c == ' '; });
  return line;
}

bool InMargin(const PdfLine& line, const PdfPage& page) {
  constexpr float kMargin = 0.09;  // An inch of a letter or A4 page.
  const float middle = (line.box.top + line.box.bottom) / 2;
  return line.hidden.empty() &&
         (middle < kMargin * page.height || middle > (1 - kMargin) * page.height);
}

}  // namespace

std::string InLogicalOrder(std::string line) {
  // The first bytes of Hebrew and Arabic letters, and of their presentation forms.
  if (line.find_first_of("\xD6\xD7\xD8\xD9\xDA\xDB\xDC\xDD\xDE\xEF") == line.npos) return line;
  const icu::UnicodeString visual = icu::UnicodeString::fromUTF8(line);
  int balance = 0;
  for (int i = 0; i < visual.length(); ++i) {
    const UCharDirection direction = u_charDirection(visual[i]);
    balance += (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) -
               (direction == U_LEFT_TO_RIGHT);
  }
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setReorderingMode(bidi.getAlias(), UBIDI_REORDER_INVERSE_LIKE_DIRECT);
  UErrorCode error = U_ZERO_ERROR;
  ubidi_setPara(bidi.getAlias(), visual.getBuffer(), visual.length(), balance > 0, nullptr, &error);
  std::u16string logical(visual.length(), u' ');
  const int length =
      ubidi_writeReordered(bidi.getAlias(), logical.data(), visual.length(), 0, &error);
  if (U_FAILURE(error)) return line;
  line.clear();
  return icu::UnicodeString(logical.data(), length).toUTF8String(line);
}

std::vector<PdfPage> ParsePdfWords(std::string_view table) {
  // Of a word's height. It also cuts a word where the font changes, with no gap.
  constexpr float kLeastSpace = 0.08;
  std::vector<PdfPage> pages;
  PdfBox last;
  size_t longest = 0;  // Of the line's words.
  for (size_t end; (end = table.find('\n')) != table.npos; table.remove_prefix(end + 1)) {
    const Row row = ParseRow(table.substr(0, end));
    if (row.level == Row::kPage) pages.push_back({row.box.right - row.box.left, row.box.height()});
    if (pages.empty()) continue;
    std::vector<PdfLine>& lines = pages.back().lines;
    if (row.level == Row::kLine) lines.push_back({row.box});
    if (row.level != Row::kWord || lines.empty()) continue;
    std::string& text = lines.back().text;
    if (!text.empty() && std::abs(row.box.left - last.right) >
                             kLeastSpace * std::min(last.height(), row.box.height())) {
      text += ' ';
    }
    if (text.empty() || row.text.size() > longest) {
      longest = row.text.size();
      lines.back().size = row.box.height();
    }
    text += row.text;
    last = row.box;
  }
  for (PdfPage& page : pages) {
    for (PdfLine& line : page.lines) line.text = InLogicalOrder(std::move(line.text));
  }
  return pages;
}

std::vector<PdfLine> LinesOfWords(const std::vector<PdfWord>& words) {
  std::vector<PdfLine> lines;
  for (const PdfWord& word : words) {
    if (lines.empty() || lines.back().box.top != word.box.top) {
      lines.push_back({.box = word.box, .text = word.text, .size = word.box.height()});
      continue;
    }
    PdfLine& line = lines.back();
    line.text += " " + word.text;
    line.box.left = std::min(line.box.left, word.box.left);
    line.box.right = std::max(line.box.right, word.box.right);
  }
  return lines;
}

void RemoveRunningHeads(std::vector<PdfPage>& pages) {
  absl::flat_hash_map<std::string, size_t> pages_with;
  for (const PdfPage& page : pages) {
    std::set<std::string> heads;
    for (const PdfLine& line : page.lines) {
      if (InMargin(line, page)) heads.insert(WithoutNumbers(line.text));
    }
    for (const std::string& head : heads) ++pages_with[head];
  }
  // Odd and even pages may differ, and a book's heads change with its chapters.
  const size_t enough = std::clamp<size_t>(pages.size() / 2, 2, 4);
  for (PdfPage& page : pages) {
    std::erase_if(page.lines, [&](const PdfLine& line) {
      if (!InMargin(line, page)) return false;
      const std::string head = WithoutNumbers(line.text);
      return pages_with[head] >= enough ||
             (head.empty() && line.text.size() <= 3 && page.lines.size() > 1);
    });
  }
}

}  // namespace nearkin
