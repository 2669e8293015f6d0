#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <utility>

#include "indexer/input/formats/pdf_drawing.h"
#include "indexer/input/formats/readers.h"

namespace nearkin {
namespace {

// A scanned page may have this much text: a page number, a name, or the scanner's stamp.
constexpr size_t kStampBytes = 60;

size_t TextBytes(const PdfPage& page) {
  size_t bytes = 0;
  for (const PdfLine& line : page.lines) bytes += line.text.size();
  return bytes;
}

// Gives the numbers of the pages that are pictures of text and little else. With `everywhere`, it
// also looks at the pictures on pages of text.
absl::StatusOr<std::vector<size_t>> LookAtPictures(const Converter& pdf, bool everywhere,
                                                   std::vector<PdfPage>& pages) {
  // Shares of a page. Three lines of text take the first. A picture past the second is taken for a
  // scan whatever it seems to show, since handwriting makes no even lines.
  constexpr double kLeastShare = 0.03, kScanShare = 0.7;
  const auto bare = [](const PdfPage& page) { return TextBytes(page) <= kStampBytes; };
  std::vector<size_t> scanned;
  if (!everywhere && std::ranges::none_of(pages, bare)) return scanned;
  NK_ASSIGN_OR_RETURN(const std::vector<double> shares, PictureShares(pdf, pages));
  for (size_t i = 0, drawn = 0; i < pages.size(); ++i) {
    PdfPage& page = pages[i];
    if (shares[i] < kLeastShare || !(everywhere || bare(page))) continue;
    if (!(bare(page) && shares[i] > kScanShare) && ++drawn <= kMostPagesDrawn) {
      NK_ASSIGN_OR_RETURN(page.pictured_lines, CountPicturedLines(pdf, i + 1, page));
    }
    if (bare(page) && page.pictured_lines != 0) scanned.push_back(i + 1);
  }
  return scanned;
}

// Whether so much is unassigned, private or control characters that the fonts lack their letters.
bool IsGarbled(const PdfPage& page) {
  size_t all = 0, bad = 0;
  for (const PdfLine& line : page.lines) {
    for (size_t at = 0; at < line.text.size(); ++all) {
      UChar32 c;
      U8_NEXT(reinterpret_cast<const uint8_t*>(line.text.data()), at, line.text.size(), c);
      bad += c < 0 || c == 0xFFFD ||
             (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CO_MASK | U_GC_CN_MASK)) != 0;
    }
  }
  return bad > 20 && 4 * bad > all;
}

// Such as "pages 2, 5".
std::string PageList(const std::vector<size_t>& numbers) {
  constexpr size_t kListed = 10;
  return fmt::format(
      "page{} {}{}", numbers.size() == 1 ? "" : "s",
      fmt::join(numbers.begin(), numbers.begin() + std::min(kListed, numbers.size()), ", "),
      numbers.size() > kListed ? fmt::format(" and {} more", numbers.size() - kListed) : "");
}

}  // namespace

absl::Status ReadPdf(std::string_view bytes, TextBuilder& out) {
  NK_ASSIGN_OR_RETURN(const Converter pdf, Converter::For(bytes, "poppler-utils"));
  NK_ASSIGN_OR_RETURN(std::vector<PdfPage> pages, ReadPdfPages(pdf, out));
  const auto blank = [](const PdfPage& page) { return page.lines.empty(); };
  RemoveRunningHeads(pages);

  // A picture is a stream, so its dictionary is never compressed.
  const bool has_pictures = bytes.find("/Image") != bytes.npos;
  NK_ASSIGN_OR_RETURN(const std::vector<size_t> scanned,
                      LookAtPictures(pdf, has_pictures && out.pictures().wanted(), pages));
  const auto empty = [&](const PdfPage& page) { return blank(page) && !page.pictured_lines; };
  if (scanned.empty() && std::ranges::all_of(pages, empty)) {
    return BadInput(
        "no text found: its pages are blank, or their letters are drawn as shapes. Ask for the "
        "original.");
  }
  const size_t stamped =
      std::ranges::count_if(scanned, [&](size_t number) { return !blank(pages[number - 1]); });
  if (stamped + std::ranges::count_if(pages, blank) == pages.size()) {
    return BadInput(
        "no text found on {} page{}; it looks like a scan. Run OCR on it, or ask for the original.",
        pages.size(), pages.size() == 1 ? "" : "s");
  }
  if (!scanned.empty()) {
    out.Lose(
        BadInput("no text found on {} of {}; that part looks like a scan. Run OCR on it, or ask "
                 "for the original.",
                 PageList(scanned), pages.size()));
  }
  std::vector<size_t> garbled;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (pages[i].evidence.unknown == 0) continue;
    garbled.push_back(i + 1);
    if (IsGarbled(pages[i])) pages[i].lines.clear();
  }
  if (!garbled.empty()) {
    out.Lose(
        BadInput("the fonts on {} do not say which letters they show. Run OCR on it, or ask for "
                 "the original.",
                 PageList(garbled)));
  }
  WritePdfPages(std::move(pages), out);
  return absl::OkStatus();
}

}  // namespace nearkin
